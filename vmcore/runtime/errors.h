// How script errors are made, and how they cross C++ code.
#pragma once

#include "runtime/object.h"

namespace demovm {

// A script's exception, in flight. Whoever catches it gets the value from vm.take_exception().
struct ScriptException {};

// Unwinds all script without running `catch` or `finally`, as HeapExhausted also does.
struct Termination {
  enum class Reason : uint8_t { Requested, SideEffect };
  Reason reason = Reason::Requested;
};

enum class ErrorType : uint8_t {
  Error,
  EvalError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
  AggregateError,
};

Handle<Object> error_prototype(Vm& vm, ErrorType type);
// Its stack is still to be captured.
Local<Object> new_blank_error(Vm& vm, Handle<Object> prototype);
Local<Object> new_error(Vm& vm, ErrorType type, std::string_view message);

[[noreturn]] void throw_value(Vm& vm, Value value);
[[noreturn]] void throw_error(Vm& vm, ErrorType type, std::string_view message);
[[noreturn]] void throw_type_error(Vm& vm, std::string_view message);
[[noreturn]] void throw_range_error(Vm& vm, std::string_view message);
[[noreturn]] void throw_stack_overflow(Vm& vm);

// Sets error.stack to its name and message, then the frames outside the innermost call of
// `skip_through`, or all of them if that is undefined.
void capture_stack(Vm& vm, Handle<Object> error, Handle<Value> skip_through);
// The interpreter defines this: "\n    at name (url:line:column)" for each frame, as UTF-8. If
// `skip_through` is a function that has no frame, nothing is skipped. It does not allocate in the
// heap.
std::string format_stack(Vm& vm, Value skip_through, size_t max_frames);

}  // namespace demovm
