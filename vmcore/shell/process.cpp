#include "shell/process.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "builtins/builder.h"
#include "shell/shell.h"

namespace demovm {
namespace {

template <typename Unit>
double time_since_start(Vm& vm) {
  return std::chrono::duration<double, Unit>(Clock::now() - Shell::of(vm).start_time()).count();
}

Value process_exit(Vm& vm, const CallArgs& args) {
  Shell& shell = Shell::of(vm);
  shell.exit(args[0]->is_nullish() ? shell.exit_code() : to_int32(vm, args[0]));
}

Value process_hrtime(Vm& vm, const CallArgs& args) {
  int64_t nanoseconds = std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
  if (!args[0]->is_undefined()) {
    if (!args[0]->is<Array>()) throw_type_error(vm, "process.hrtime takes an earlier result");
    nanoseconds -= int64_t{to_int32(vm, get_index(vm, args[0], 0))} * std::nano::den;
    nanoseconds -= to_int32(vm, get_index(vm, args[0], 1));
  }
  const auto [seconds, rest] = std::div(nanoseconds, int64_t{std::nano::den});
  return new_array_from(vm, std::array<Value, 2>{Value::number(seconds), Value::number(rest)});
}

Value process_uptime(Vm& vm, const CallArgs& /*args*/) {
  return Value::number(time_since_start<std::ratio<1>>(vm));
}

size_t resident_size() {
  size_t total_pages = 0;
  size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * getpagesize();
}

Value process_memory_usage(Vm& vm, const CallArgs& /*args*/) {
  const HeapUsage usage = vm.heap.usage();
  const auto result = new_plain_object(vm);
  put_own(vm, result, "rss", Value::number(resident_size()));
  put_own(vm, result, "heapTotal", Value::number(usage.capacity));
  put_own(vm, result, "heapUsed", Value::number(usage.used));
  put_own(vm, result, "external", Value::number(usage.external));
  return result;
}

Value process_cwd(Vm& vm, const CallArgs& /*args*/) {
  std::error_code error;
  const std::string folder = std::filesystem::current_path(error);
  if (error) throw_error(vm, ErrorType::Error, "process.cwd: " + error.message());
  return new_string(vm, folder);
}

Value process_next_tick(Vm& vm, const CallArgs& args) {
  require_callable(vm, args[0]);
  Shell::of(vm).queue_tick(new_value_array(vm, args.values));
  return Value::undefined();
}

template <Stream stream>
Value stream_write(Vm& vm, const CallArgs& args) {
  const auto* const bytes = args[0]->try_as<TypedArray>();
  if (args[0]->is_string()) {
    Shell::of(vm).write(stream, to_utf8(vm, args[0]));
  } else if (bytes != nullptr && bytes->type == ElementType::Uint8) {
    Shell::of(vm).write(stream, {reinterpret_cast<const char*>(bytes->data), bytes->length});
  } else {
    throw_type_error(vm, "Only a string or a Uint8Array can be written, not " + describe(args[0]));
  }
  if (args.values.back().is_callable()) vm.enqueue_call(args.values.back());
  return Value::boolean(true);
}

template <Stream stream>
Local<Object> new_stream(Vm& vm) {
  const auto descriptor = static_cast<int>(stream);
  auto object = new_plain_object(vm);
  Builder(vm, object)
      .impure("write", 1, stream_write<stream>)
      .value("fd", Value::int32(descriptor), attribute::all)
      .value("isTTY", Value::boolean(isatty(descriptor) != 0), attribute::all);
  return object;
}

// Copied when first read, so that the heap of a script that never asks holds no secrets from it.
Value process_env(Vm& vm, const CallArgs& args) {
  if (!args.callee->data.is_object()) {
    const auto variables = new_plain_object(vm);
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      const size_t equals = text.find('=');
      if (equals == std::string_view::npos) continue;
      put_own(vm, variables, string_key(vm, new_string(vm, text.substr(0, equals))),
              new_string(vm, text.substr(equals + 1)));
    }
    args.callee->data.set(vm, variables);
  }
  return args.callee->data;
}

Value replace_env(Vm& vm, const CallArgs& args) {
  const PropertyDescriptor plain(vm, args[0], attribute::all);
  define_own_property(vm, require_object(vm, args.this_value), source_key(vm, "env"), plain);
  return Value::undefined();
}

Value performance_now(Vm& vm, const CallArgs& /*args*/) {
  return Value::number(time_since_start<std::milli>(vm));
}

Value queue_microtask(Vm& vm, const CallArgs& args) {
  vm.enqueue_call(require_callable(vm, args[0]));
  return Value::undefined();
}

Value collect_garbage(Vm& vm, const CallArgs& /*args*/) {
  vm.heap.collect(Collection::Full);
  return Value::undefined();
}

}  // namespace

Local<Object> install_process(Vm& vm, const std::string& script_path,
                              const std::vector<std::string>& arguments) {
  std::error_code unknown;
  const auto program =
      new_string(vm, std::filesystem::read_symlink("/proc/self/exe", unknown).string());
  const auto argv = new_array(vm);
  array_push(vm, argv, program);
  if (!script_path.empty()) array_push(vm, argv, new_string(vm, script_path));
  for (const std::string& argument : arguments) array_push(vm, argv, new_string(vm, argument));

  const auto versions = new_plain_object(vm);
  put_own(vm, versions, "demovm", source_atom(vm, DEMOVM_VERSION));

  auto process = new_plain_object(vm);
  Builder(vm, vm.global).value("process", process);
  Builder(vm, process)
      .value("argv", argv, attribute::all)
      // By convention, this tells a library not to reach for Node's built-in modules.
      .value("browser", Value::boolean(true), attribute::all)
      .value("execPath", program, attribute::all)
      .value("exitCode", Value::undefined(), attribute::all)
      .value("pid", Value::int32(getpid()), attribute::all)
      .value("platform", source_atom(vm, "linux"), attribute::all)
      .value("version", source_atom(vm, "v" DEMOVM_VERSION), attribute::all)
      .value("versions", versions, attribute::all)
      .value("stdout", new_stream<Stream::Output>(vm), attribute::all)
      .value("stderr", new_stream<Stream::Error>(vm), attribute::all)
      .getter("env", process_env, replace_env)
      .pure("cwd", 0, process_cwd)
      .pure("hrtime", 1, process_hrtime)
      .pure("memoryUsage", 0, process_memory_usage)
      .pure("uptime", 0, process_uptime)
      .impure("exit", 1, process_exit)
      .impure("nextTick", 1, process_next_tick);
  return process;
}

void install_host_globals(Vm& vm) {
  const std::chrono::duration<double, std::milli> now =
      std::chrono::system_clock::now().time_since_epoch();
  const auto performance = new_plain_object(vm);
  Builder(vm, performance)
      .pure("now", 0, performance_now)
      .constant("timeOrigin", Value::number(now.count() - time_since_start<std::milli>(vm)))
      .tag("Performance");
  Builder(vm, vm.global)
      .value("performance", performance)
      .value("global", vm.global)
      .impure("queueMicrotask", 1, queue_microtask)
      .impure("gc", 0, collect_garbage);
}

}  // namespace demovm
