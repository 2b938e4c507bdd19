// A CPU profile that is written as it is taken, in the format of V8's --prof. It survives a crash,
// and `porthole ticks` and `node --prof-process` read it.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace porthole {

struct TickLogOptions {
  /// The file is replaced. A name that ends in .gz needs `gzip`.
  std::string path;
  std::chrono::microseconds interval{1000};
  /// Also samples allocations, to show which call paths made the objects that stay alive.
  bool producers = false;
  /// The mean number of bytes between those samples.
  double producer_interval = 1024;
  /// Set it to porthole::gzip, from <porthole/gzip.h>. Only a program that does so needs zlib.
  std::string (*gzip)(std::string_view bytes) = nullptr;
};

/// Use and destroy it on the VM's thread, while its Agent lives. Destroying it ends the log too,
/// but with no list of producers and no word of a failure.
class TickLog {
 public:
  virtual ~TickLog() = default;

  /// Collects garbage, and logs who made what is still alive. Call it where Agent::safepoint could
  /// be called. Throws unless `producers` was asked for and the log is still being written.
  virtual void log_producers() = 0;
  /// Ends the log, after a last `log_producers` if they were asked for. Throws a std::exception
  /// that names the cause if any of it could not be recorded or written.
  virtual void stop() = 0;
};

}  // namespace porthole
