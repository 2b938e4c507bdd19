// One Lua state's agent, with the parts of the host that feed it.
#pragma once

#include <porthole/agent.h>

#include <array>
#include <optional>
#include <string>

#include "console.h"
#include "heap.h"

namespace porthole::lua {

enum class ProfileKind : std::uint8_t { Cpu, Heap, Timeline };

/// Its methods throw C++ exceptions, and never raise a Lua error.
class Inspector {
 public:
  /// `service` is a thread that only the inspector uses, with an empty table on its stack.
  Inspector(lua_State* service, lua_Hook hook, AgentOptions options);

  /// Prints the banner, and returns the URL.
  const std::string& listen(const std::string& address);
  void wait();
  /// Does nothing inside a finalizer.
  void poll();
  void write_snapshot(const std::string& path, const SnapshotOptions& options);

  /// The interval is in microseconds for Cpu, and in bytes for Heap.
  void start(ProfileKind kind, std::optional<double> interval);
  /// The recording goes on if the file cannot be written.
  void stop(ProfileKind kind, const std::string& path);

  /// Does what the PORTHOLE_ variables ask for.
  void obey_environment();
  /// Writes the files that were asked for, and serves the clients until they leave. It collects
  /// even inside a finalizer, so call it only from one that closes the state or never returns.
  void finish() noexcept;
  /// Whether `finish` has anything to do.
  bool has_unfinished_work();
  bool is_finishing() const { return stage_ == Stage::Finishing; }

  struct HookResult {
    lua_Hook program_hook;  // To be called, if it is set.
    bool terminate;
  };
  HookResult on_hook(lua_State* state, int event) noexcept;
  /// Calls debug.sethook or debug.gethook so that it meets only the program's own hook. Unlike
  /// the rest, it lets that function's errors through.
  int call_with_own_hook(lua_State* state, lua_CFunction function);

 private:
  enum class Stage : std::uint8_t { Running, Finishing, Finished };

  struct Running {
    std::unique_ptr<Recording> recording;
    std::string path_at_exit;
  };

  bool can_collect() const { return !global_.is_finalizing() || is_finishing(); }
  void require_collector() const;
  void serve() noexcept;
  Running& running(ProfileKind kind) { return running_[static_cast<std::size_t>(kind)]; }

  Global& global_;
  Threads threads_;
  Interrupter interrupter_;
  Sources sources_;
  StackWalker stack_;
  Heap heap_;
  Console console_;
  Agent agent_;
  std::array<Running, 3> running_;
  std::string snapshot_at_exit_;
  std::string url_;
  const pid_t process_;
  Stage stage_ = Stage::Running;
};

}  // namespace porthole::lua
