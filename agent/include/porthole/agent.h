// The agent: what a VM embeds to be profiled from Chrome DevTools.
//
//   porthole::Agent agent({.heap = &heap, .stack = &stack, .interrupts = &interrupts});
//   std::fputs(agent.listen({.address = "9229"}).banner.c_str(), stderr);
//   ...and whenever the VM has been interrupted:
//   agent.safepoint();
#pragma once

#include <porthole/connection.h>
#include <porthole/console.h>
#include <porthole/host.h>
#include <porthole/options.h>
#include <porthole/recording.h>
#include <porthole/tick_log.h>

#include <memory>

namespace porthole {

/// One for each VM. Call it on the VM's thread, unless a method says otherwise.
///
/// It has no thread or socket until it needs one. Its threads block all signals, and it installs
/// no handler but the one that a CodeHost asks for. In a forked child it has no server, no
/// clients and none of their recordings, and may listen anew.
class Agent {
 public:
  explicit Agent(const Host& host, AgentOptions options = {});
  /// Disconnects the clients. It must not be called from within a safepoint.
  ~Agent();

  /// Starts the WebSocket server. Throws a std::exception that names the cause if it cannot.
  Endpoint listen(const ListenOptions& options = {});
  bool listening();
  /// Adds a client with no server, from any thread. Throws if there are too many.
  ///
  /// `on_output` is called, on any thread, when Connection::next has more after returning false,
  /// and when the agent ends the connection. It may call `next`, and must not throw.
  std::unique_ptr<Connection> connect(std::function<void()> on_output);
  bool has_clients();

  /// Runs the requests and timers that wait. The VM must be able to collect, walk its stack and
  /// run script here. It costs a few loads when nothing waits, and may be re-entered.
  void safepoint() noexcept;
  /// Only takes the CPU samples that are due, so the stack need only be walkable. Call it before
  /// leaving a built-in if the VM has been interrupted, to charge the time to that built-in.
  void sample_point() noexcept;
  /// Returns the previous state. It costs a load and a store.
  VmState set_state(VmState state) noexcept;

  // For a host that writes files itself. Call them where `safepoint` could be called. They throw
  // if the host lacks a part, or if memory runs out.
  std::unique_ptr<Profile> take_snapshot(const SnapshotOptions& options = {});
  /// Its profile is a snapshot with the timeline and the allocation stacks: a .heaptimeline.
  std::unique_ptr<Recording> record_allocations(const SnapshotOptions& options = {});
  std::unique_ptr<Recording> record_heap_samples(const HeapSamplingOptions& options = {});
  std::unique_ptr<Recording> record_cpu(const CpuProfileOptions& options = {});
  /// One at a time. It also throws if the file cannot be created.
  std::unique_ptr<TickLog> log_ticks(const TickLogOptions& options);
  /// How many CPU samples were left out so far, because their stacks could not be read exactly.
  std::uint64_t dropped_samples() const noexcept;

  /// Serves clients until one sends Runtime.runIfWaitingForDebugger. False if broken off.
  bool wait_for_debugger();
  /// Tells clients that the program has ended, and serves them until all have left. False if
  /// broken off.
  bool wait_for_disconnect();
  /// Breaks off the current wait, or else the next one. Safe on any thread and in a signal handler.
  void stop_waiting() noexcept;

  void script_loaded(ScriptId id) noexcept;
  /// Shows a message in each Console. The latest are kept, with their objects, for later clients.
  void console(ConsoleMessage message) noexcept;
  /// The program's console.profile and console.profileEnd.
  void console_profile(std::string_view title, Location where) noexcept;
  void console_profile_end(std::string_view title, Location where) noexcept;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace porthole
