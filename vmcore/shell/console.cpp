#include "shell/console.h"

#include <fmt/format.h>

#include <cmath>

#include "builtins/builder.h"
#include "shell/inspect.h"
#include "shell/inspect_layout.h"
#include "shell/shell.h"

namespace demovm {
namespace {

ConsoleState& state(Vm& vm) { return Shell::of(vm).console(); }

void tell_listener(Vm& vm, ConsoleCall call, std::span<const Value> arguments) {
  Shell::of(vm).listener().on_console_call(call, arguments);
}

void print(Vm& vm, Stream stream, std::string_view text) {
  const size_t indent = 2 * state(vm).group_depth;
  Shell::of(vm).write(stream, std::string(indent, ' ') + indent_lines(text, indent) + '\n');
}

// For the calls whose message the console itself makes up.
void announce(Vm& vm, ConsoleCall call, const std::string& text) {
  const auto message = new_string(vm, text);
  tell_listener(vm, call, {message.slot(), 1});
  print(vm, call == ConsoleCall::Warning ? Stream::Error : Stream::Output, text);
}

std::string label_of(Vm& vm, const CallArgs& args) {
  return args[0]->is_undefined() ? "default" : to_utf8(vm, args[0]);
}

template <ConsoleCall call, Stream stream = Stream::Output>
Value console_log(Vm& vm, const CallArgs& args) {
  tell_listener(vm, call, args.values);
  print(vm, stream, format_message(vm, args.values));
  return Value::undefined();
}

// These mean something only to an attached inspector.
template <ConsoleCall call>
Value console_signal(Vm& vm, const CallArgs& args) {
  tell_listener(vm, call, args.values);
  return Value::undefined();
}

Value console_dir(Vm& vm, const CallArgs& args) {
  tell_listener(vm, ConsoleCall::Dir, args.values);
  InspectOptions options;
  if (args[1]->is_object()) {
    const auto depth = get(vm, args[1], "depth");
    if (!depth->is_undefined()) options.depth = depth->is_null() ? INFINITY : to_number(vm, depth);
  }
  print(vm, Stream::Output, inspect(vm, args[0], options));
  return Value::undefined();
}

Value console_table(Vm& vm, const CallArgs& args) {
  if (!args[0]->is_object()) return console_log<ConsoleCall::Table>(vm, args);
  tell_listener(vm, ConsoleCall::Table, args.values);
  print(vm, Stream::Output, format_table(vm, args[0].as<Object>(), args[1]));
  return Value::undefined();
}

std::string titled(Vm& vm, const std::string& title, std::span<const Value> arguments) {
  return arguments.empty() ? title : title + ": " + format_message(vm, arguments);
}

Value console_trace(Vm& vm, const CallArgs& args) {
  constexpr size_t most_frames = 10;
  tell_listener(vm, ConsoleCall::Trace, args.values);
  const std::string heading = titled(vm, "Trace", args.values);
  print(vm, Stream::Error, heading + format_stack(vm, args.callee, most_frames));
  return Value::undefined();
}

Value console_assert(Vm& vm, const CallArgs& args) {
  if (to_boolean(args[0])) return Value::undefined();
  tell_listener(vm, ConsoleCall::Assert, args.from(1));
  print(vm, Stream::Error, titled(vm, "Assertion failed", args.from(1)));
  return Value::undefined();
}

template <ConsoleCall call>
Value console_group(Vm& vm, const CallArgs& args) {
  tell_listener(vm, call, args.values);
  if (args.size() > 0) print(vm, Stream::Output, format_message(vm, args.values));
  ++state(vm).group_depth;
  return Value::undefined();
}

Value console_group_end(Vm& vm, const CallArgs& args) {
  tell_listener(vm, ConsoleCall::EndGroup, args.values);
  if (state(vm).group_depth > 0) --state(vm).group_depth;
  return Value::undefined();
}

Value console_count(Vm& vm, const CallArgs& args) {
  const std::string label = label_of(vm, args);
  announce(vm, ConsoleCall::Count, fmt::format("{}: {}", label, ++state(vm).counts[label]));
  return Value::undefined();
}

Value console_count_reset(Vm& vm, const CallArgs& args) {
  const std::string label = label_of(vm, args);
  if (state(vm).counts.erase(label) == 0) {
    announce(vm, ConsoleCall::Warning, fmt::format("Count for '{}' does not exist", label));
  }
  return Value::undefined();
}

Value console_time(Vm& vm, const CallArgs& args) {
  const std::string label = label_of(vm, args);
  if (!state(vm).stopwatches.emplace(label, Clock::now()).second) {
    announce(vm, ConsoleCall::Warning, fmt::format("Timer '{}' already exists", label));
  }
  return Value::undefined();
}

template <bool stops>
Value console_time_log(Vm& vm, const CallArgs& args) {
  const std::string label = label_of(vm, args);
  const auto found = state(vm).stopwatches.find(label);
  if (found == state(vm).stopwatches.end()) {
    announce(vm, ConsoleCall::Warning, fmt::format("Timer '{}' does not exist", label));
    return Value::undefined();
  }
  const double seconds = std::chrono::duration<double>(Clock::now() - found->second).count();
  std::string text = seconds < 1 ? fmt::format("{}: {:.3f}ms", label, seconds * 1000)
                                 : fmt::format("{}: {:.3f}s", label, seconds);
  if (stops) {
    state(vm).stopwatches.erase(found);
  } else if (args.size() > 1) {
    text += ' ' + format_message(vm, args.from(1));
  }
  announce(vm, ConsoleCall::TimeEnd, text);
  return Value::undefined();
}

}  // namespace

void install_console(Vm& vm) {
  using enum ConsoleCall;
  Builder(vm, define_namespace(vm, "console"))
      .impure("log", 0, console_log<Log>)
      .impure("debug", 0, console_log<Debug>)
      .impure("info", 0, console_log<Info>)
      .impure("warn", 0, console_log<Warning, Stream::Error>)
      .impure("error", 0, console_log<Error, Stream::Error>)
      .impure("dir", 0, console_dir)
      .impure("dirxml", 0, console_log<DirXml>)
      .impure("table", 0, console_table)
      .impure("trace", 0, console_trace)
      .impure("assert", 0, console_assert)
      .impure("group", 0, console_group<StartGroup>)
      .impure("groupCollapsed", 0, console_group<StartGroupCollapsed>)
      .impure("groupEnd", 0, console_group_end)
      .impure("count", 0, console_count)
      .impure("countReset", 0, console_count_reset)
      .impure("time", 0, console_time)
      .impure("timeLog", 0, console_time_log<false>)
      .impure("timeEnd", 0, console_time_log<true>)
      .impure("clear", 0, console_signal<Clear>)
      .impure("profile", 0, console_signal<Profile>)
      .impure("profileEnd", 0, console_signal<ProfileEnd>);
}

}  // namespace demovm
