// Passes the program's console calls and uncaught errors on to the agent.
#pragma once

#include <porthole/agent.h>

#include "inspector/mirror.h"
#include "shell/listener.h"

namespace demovm {

void report_console_call(porthole::Agent& agent, Vm& vm, const Mirror& mirror, ConsoleCall call,
                         std::span<const Value> arguments);
void report_uncaught_error(porthole::Agent& agent, Vm& vm, const Mirror& mirror, Value error);

/// Where the latest exception was thrown. Its frames have gone, so there is one site at most.
porthole::StackTrace throw_site(Vm& vm);

}  // namespace demovm
