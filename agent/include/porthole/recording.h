// Snapshots and profiles that a host takes for itself, with no server or client.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace porthole {

struct SnapshotOptions {
  /// Gives each number that an object holds a node of size 0, so that DevTools can show it.
  bool numbers = false;
  /// Asks the host to show the engine's own references too.
  bool internals = false;
  /// Keeps the graph and the sizes, but no string contents, numbers or names that came from data.
  bool redact = false;
};

struct HeapSamplingOptions {
  /// The mean number of bytes between samples.
  double interval = 32768;
  /// Innermost frames kept.
  std::uint32_t stack_depth = 128;
  /// Whether objects still count after such a collection has freed them.
  bool include_freed_by_minor = false;
  bool include_freed_by_full = false;
};

struct CpuProfileOptions {
  std::chrono::microseconds interval{1000};
};

/// A recording that reaches one of these ends, says so, and keeps what it has.
struct RecordingLimits {
  std::size_t stacks = 4'000'000;
  std::size_t cpu_samples = 10'000'000;
  std::size_t heap_samples = 4'000'000;
  /// Object ids that a timeline leaves unused, for its final snapshot.
  std::size_t spare_ids = 256'000'000;
};

/// A finished snapshot or profile. It needs neither the VM nor the Agent, so another thread can
/// write it while the program goes on. It can be read once.
class Profile {
 public:
  virtual ~Profile() = default;

  /// Appends the next piece of the file, or returns false at its end.
  bool read(std::string& out);
  /// The file appears under its name only when whole, and only its owner may read it. Throws
  /// std::system_error. If the file could not even be created, another path may be tried.
  void save(const std::string& path);

 private:
  virtual bool read_piece(std::string& out) = 0;

  bool begun_ = false;
};

/// Use and destroy it on the VM's thread, while its Agent lives. Destroying it ends it.
class Recording {
 public:
  virtual ~Recording() = default;

  /// What has been recorded so far.
  virtual std::unique_ptr<Profile> profile() = 0;
};

}  // namespace porthole
