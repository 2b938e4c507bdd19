// Gives each message the place that it came from.
#include "inspector/console_binding.h"

#include "inspector/location.h"
#include "interpreter/interpreter.h"

namespace demovm {
namespace {

using porthole::ConsoleType;

constexpr size_t max_frames = 32;

ConsoleType type_of(ConsoleCall call) {
  switch (call) {
    case ConsoleCall::Debug: return ConsoleType::Debug;
    case ConsoleCall::Info: return ConsoleType::Info;
    case ConsoleCall::Warning: return ConsoleType::Warning;
    case ConsoleCall::Error: return ConsoleType::Error;
    case ConsoleCall::Dir: return ConsoleType::Dir;
    case ConsoleCall::Table: return ConsoleType::Table;
    case ConsoleCall::Trace: return ConsoleType::Trace;
    case ConsoleCall::Clear: return ConsoleType::Clear;
    case ConsoleCall::StartGroup: return ConsoleType::StartGroup;
    case ConsoleCall::StartGroupCollapsed: return ConsoleType::StartGroupCollapsed;
    case ConsoleCall::EndGroup: return ConsoleType::EndGroup;
    case ConsoleCall::Assert: return ConsoleType::Assert;
    case ConsoleCall::Count: return ConsoleType::Count;
    case ConsoleCall::TimeEnd: return ConsoleType::TimeEnd;
    default: return ConsoleType::Log;
  }
}

porthole::StackTrace current_stack(Vm& vm) {
  porthole::StackTrace stack;
  const Frame* frame = vm.interpreter().frame();
  for (; frame != nullptr && stack.size() < max_frames; frame = frame->caller) {
    if (frame->is_native()) continue;
    const Bytecode& function = frame->bytecode();
    stack.push_back({porthole::to_wtf8(std::u16string_view(function.display_name())),
                     function.script->url, location_in(*function.script, frame->position())});
  }
  return stack;
}

}  // namespace

void report_console_call(porthole::Agent& agent, Vm& vm, const Mirror& mirror, ConsoleCall call,
                         std::span<const Value> arguments) {
  porthole::ConsoleMessage message{.type = type_of(call), .stack = current_stack(vm)};
  for (const Value argument : arguments) message.arguments.push_back(mirror.reflect(argument));

  if (call != ConsoleCall::Profile && call != ConsoleCall::ProfileEnd) {
    return agent.console(std::move(message));
  }
  const std::string title = arguments.empty() ? "" : message.arguments.front().text;
  const auto where = message.stack.empty() ? porthole::Location{} : message.stack.front().location;
  call == ConsoleCall::Profile ? agent.console_profile(title, where)
                               : agent.console_profile_end(title, where);
}

void report_uncaught_error(porthole::Agent& agent, Vm& vm, const Mirror& mirror, Value error) {
  agent.console({ConsoleType::Uncaught, {mirror.reflect(error)}, throw_site(vm)});
}

porthole::StackTrace throw_site(Vm& vm) {
  const ThrowSite& site = vm.interpreter().throw_site();
  if (!site.script) return {};
  return {{"", site.script->url, location_in(*site.script, site.range.start)}};
}

}  // namespace demovm
