// Embeds the agent in demovm: the host's parts, and what the flags and signals ask of them.
#pragma once

#include <porthole/agent.h>

#include "inspector/evaluation.h"
#include "inspector/heap_binding.h"
#include "inspector/options.h"
#include "inspector/profile_files.h"
#include "inspector/script_binding.h"
#include "inspector/signals.h"
#include "inspector/stack_binding.h"
#include "interpreter/interpreter.h"
#include "shell/shell.h"

namespace demovm {

class Inspector final : private porthole::InterruptHost,
                        private InterruptHandler,
                        private ShellListener {
 public:
  /// Returns when the script may run. Throws if it cannot listen where it was asked to.
  Inspector(Shell& shell, InspectorOptions options);
  ~Inspector() override;

 private:
  void interrupt() override;

  void on_interrupt() override;
  void on_native_sample() override { agent_.sample_point(); }

  void on_console_call(ConsoleCall call, std::span<const Value> arguments) override;
  void on_uncaught_error(Handle<Value> error) override;
  void on_sleep() override { agent_.set_state(porthole::VmState::Idle); }
  void on_wake() override { agent_.set_state(porthole::VmState::Running); }
  void on_abrupt_end() override { files_.keep_heap_profile(); }
  void on_end(Ending ending) override;

  void route_signals();
  void listen();
  void wait(bool (porthole::Agent::*until)());

  Shell& shell_;
  Vm& vm_ = shell_.vm();
  InspectorOptions options_;
  HeapBinding heap_{vm_, agent_};
  StackBinding stack_{vm_.interpreter()};
  ScriptBinding scripts_{vm_.interpreter().scripts(), agent_};
  Evaluation evaluation_{shell_};
  porthole::Agent agent_;
  ProfileFiles files_{agent_, options_};
  Signals signals_;
};

}  // namespace demovm
