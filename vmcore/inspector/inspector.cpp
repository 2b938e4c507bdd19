#include "inspector/inspector.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "inspector/console_binding.h"

namespace demovm {
namespace {

using HeapProfile = ProfileFiles::HeapProfile;
using Start = InspectorOptions::Start;

porthole::AgentOptions agent_options(const Shell& shell, const InspectorOptions& options) {
  return {.title = "demovm " + std::filesystem::path(shell.script_url()).filename().string(),
          .url = shell.script_url(),
          .redact_snapshots = options.redacts_snapshots,
          .check_host = std::getenv("PORTHOLE_CHECK_HOST") != nullptr};
}

}  // namespace

Inspector::Inspector(Shell& shell, InspectorOptions options)
    : shell_(shell),
      options_(std::move(options)),
      agent_({.heap = &heap_,
              .stack = &stack_,
              .scripts = &scripts_,
              .evaluator = &evaluation_,
              .interrupts = this},
             agent_options(shell, options_)),
      signals_([this] {
        interrupt();
        agent_.stop_waiting();
      }) {
  if (options_.start != Start::OnSignal) listen();
  shell_.set_listener(this);
  vm_.interpreter().set_interrupt_handler(this);
  vm_.heap.set_limit_hook([this] {
    files_.keep_heap_profile();
    if (options_.snapshots_near_limit == 0) return;
    --options_.snapshots_near_limit;
    files_.wait_for_snapshots();
    files_.write_snapshot();
  });
  route_signals();

  if (options_.start == Start::WaitingForBreakpoint) {
    std::fputs("demovm has no breakpoints, so --inspect-brk waits as --inspect-wait does.\n",
               stderr);
  }
  if (options_.start >= Start::Waiting) wait(&porthole::Agent::wait_for_debugger);
}

Inspector::~Inspector() {
  vm_.heap.set_limit_hook({});
  vm_.interpreter().set_interrupt_handler(nullptr);
  shell_.set_listener(nullptr);
}

void Inspector::interrupt() {
  vm_.interpreter().request_interrupt();
  shell_.wake();
}

void Inspector::on_interrupt() {
  agent_.safepoint();
  signals_.run_pending();
  evaluation_.unwind_if_terminated();
}

// The agent keeps the latest messages' objects alive, so a run with no server tells it of none.
void Inspector::on_console_call(ConsoleCall call, std::span<const Value> arguments) {
  if (agent_.listening()) report_console_call(agent_, vm_, evaluation_.mirror(), call, arguments);
}

void Inspector::on_uncaught_error(Handle<Value> error) {
  if (agent_.listening()) report_uncaught_error(agent_, vm_, evaluation_.mirror(), error);
}

void Inspector::on_end(Ending ending) {
  const bool is_kept = ending != Ending::Finished && ending != Ending::Terminated;
  files_.finish(is_kept ? HeapProfile::Kept : HeapProfile::Current);
  if (agent_.has_clients()) {
    std::fputs("Waiting for the debugger to disconnect...\n", stderr);
    wait(&porthole::Agent::wait_for_disconnect);
  }
  // A signal that came during the last instruction or the writing still has its effect.
  signals_.run_pending();
}

void Inspector::route_signals() {
  if (options_.snapshot_signal) {
    signals_.on(*options_.snapshot_signal, [this] { files_.write_snapshot(); });
  }
  signals_.on(SIGUSR1, [this] {
    try {
      if (!agent_.listening()) listen();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "demovm: %s\n", error.what());
    }
  });
  if (!files_.in_use()) return;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    signals_.before_dying_of(signal, [this] { files_.finish(HeapProfile::Current); });
  }
}

void Inspector::listen() {
  const porthole::Endpoint endpoint = agent_.listen(options_.listen);
  if (options_.prints_banner) std::fputs(endpoint.banner.c_str(), stderr);
}

void Inspector::wait(bool (porthole::Agent::*until)()) {
  while (!(agent_.*until)()) signals_.run_pending();
}

}  // namespace demovm
