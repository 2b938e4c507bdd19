// A tick log's file. A thread of its own compresses and writes, so a slow disk never holds up the
// VM, and a VM that hangs or is killed has still left all but its last moment on the disk.
#pragma once

#include <porthole/tick_log.h>

#include <exception>
#include <memory>
#include <mutex>

#include "cpu/ticker.h"
#include "formats/tick_log.h"

namespace porthole {

class LogFile {
 public:
  /// Throws std::system_error if the file cannot be created.
  explicit LogFile(const TickLogOptions& options);
  ~LogFile() { finish(); }

  /// From any thread. After a failure, rows are discarded.
  void append(const formats::tick_log::Row& row) noexcept;
  /// Writes what is left, and throws the first failure, if there was any.
  void close();

 private:
  void flush() noexcept;
  void finish() noexcept;

  std::string path_;
  decltype(TickLogOptions::gzip) gzip_;  // Null for a plain file.
  int descriptor_ = -1;
  std::string writing_;

  std::mutex mutex_;
  std::string waiting_;
  std::exception_ptr failure_;

  std::unique_ptr<Ticker> flusher_;
};

}  // namespace porthole
