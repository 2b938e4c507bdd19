// demovm's flags for the inspector and for profiles. Where Node has one, it has Node's name.
#pragma once

#include <porthole/options.h>

#include <optional>
#include <string>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace demovm {

struct ProfileFileOptions {
  bool enabled = false;
  std::string folder;
  std::string name;  // If empty, Node's, from the time and the process id.
  uint32_t interval;
};

struct InspectorOptions {
  enum class Start : uint8_t { OnSignal, Listening, Waiting, WaitingForBreakpoint };

  Start start = Start::OnSignal;
  porthole::ListenOptions listen;
  bool prints_banner = true;

  std::string folder;  // For the files that are given no other.
  ProfileFileOptions cpu{.interval = 1000};
  ProfileFileOptions heap{.interval = 512 * 1024};
  ProfileFileOptions ticks{.interval = 1000};
  bool logs_producers = false;
  std::optional<int> snapshot_signal;
  uint32_t snapshots_near_limit = 0;
  bool redacts_snapshots = false;
};

/// Parsing `app` then fills `options`.
void add_inspector_flags(CLI::App& app, InspectorOptions& options);

}  // namespace demovm
