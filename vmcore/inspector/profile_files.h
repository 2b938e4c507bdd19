// The profiles and snapshots that demovm's flags ask to have written to files.
#pragma once

#include <porthole/agent.h>

#include <atomic>
#include <memory>
#include <string>
#include <thread>

#include "inspector/options.h"

namespace demovm {

/// Nothing here throws: a file that cannot be written is reported, and the program goes on.
class ProfileFiles {
 public:
  enum class HeapProfile : uint8_t { Current, Kept };

  /// Starts the recordings.
  ProfileFiles(porthole::Agent& agent, const InspectorOptions& options);

  /// Whether ending the process without `finish` could lose anything.
  bool in_use() const;

  /// The program stops only for the capture. Another thread writes the file.
  void write_snapshot();
  void wait_for_snapshots() { snapshot_writer_ = {}; }
  /// Call it before a stack is unwound for good, while what its variables hold is still alive.
  void keep_heap_profile();
  /// Ends and writes the recordings, and waits until every file is whole.
  void finish(HeapProfile which);

 private:
  struct Running {
    std::unique_ptr<porthole::Recording> recording;
    std::string path;
    std::unique_ptr<porthole::Profile> kept;
  };

  void start_tick_log();
  std::string path_for(const ProfileFileOptions& file, std::string_view prefix,
                       std::string_view extension);

  porthole::Agent& agent_;
  const InspectorOptions& options_;
  unsigned files_named_ = 0;
  std::vector<Running> running_;
  std::unique_ptr<porthole::TickLog> tick_log_;
  std::atomic<int> unwritten_snapshots_ = 0;
  std::jthread snapshot_writer_;
};

}  // namespace demovm
