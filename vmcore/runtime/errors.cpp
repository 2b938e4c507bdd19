#include "runtime/errors.h"

#include "interpreter/interpreter.h"
#include "runtime/atoms.h"
#include "runtime/describe.h"
#include "runtime/properties.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

// Error.stackTraceLimit
size_t stack_trace_limit(Vm& vm) {
  if (*vm.intrinsics.error_constructor == nullptr) return 0;
  const Value limit = peek_property(vm.intrinsics.error_constructor, vm.names.stack_trace_limit);
  if (!limit.is_number() || !(limit.as_number() > 0)) return 0;
  return static_cast<size_t>(std::min<double>(limit.as_number(), UINT32_MAX));
}

}  // namespace

Handle<Object> error_prototype(Vm& vm, ErrorType type) {
  const Intrinsics& all = vm.intrinsics;
  switch (type) {
    case ErrorType::Error: break;
    case ErrorType::EvalError: return all.eval_error_prototype;
    case ErrorType::RangeError: return all.range_error_prototype;
    case ErrorType::ReferenceError: return all.reference_error_prototype;
    case ErrorType::SyntaxError: return all.syntax_error_prototype;
    case ErrorType::TypeError: return all.type_error_prototype;
    case ErrorType::URIError: return all.uri_error_prototype;
    case ErrorType::AggregateError: return all.aggregate_error_prototype;
  }
  return all.error_prototype;
}

Local<Object> new_blank_error(Vm& vm, Handle<Object> prototype) {
  Local<Object> error = new_object<ErrorObject>(vm, prototype, 2);
  put_own(vm, error, vm.names.stack, Value::undefined(), attribute::hidden);
  return error;
}

Local<Object> new_error(Vm& vm, ErrorType type, std::string_view message) {
  auto error = new_blank_error(vm, error_prototype(vm, type));
  put_own(vm, error, vm.names.message, new_string(vm, message), attribute::hidden);
  capture_stack(vm, error, Value::undefined());
  return error;
}

void capture_stack(Vm& vm, Handle<Object> error, Handle<Value> skip_through) {
  const auto* const name = peek_property(error, vm.names.name).try_as<String>();
  const Local message(vm, peek_property(error, vm.names.message).try_as<String>());
  const bool has_message = *message != nullptr && message->length != 0;
  std::string title = name != nullptr ? name->to_utf8() : "Error";
  if (has_message && !title.empty()) title += ": ";

  auto stack = new_string(vm, title);
  if (has_message) stack = concat(vm, stack, message);
  stack = concat(vm, stack, new_string(vm, format_stack(vm, skip_through, stack_trace_limit(vm))));
  define_own_property(vm, error, vm.names.stack, {vm, stack, attribute::hidden});
}

void throw_value(Vm& vm, Value value) {
  vm.set_exception(value);
  vm.interpreter().note_throw();
  throw ScriptException{};
}

void throw_error(Vm& vm, ErrorType type, std::string_view message) {
  throw_value(vm, new_error(vm, type, message));
}

void throw_type_error(Vm& vm, std::string_view message) {
  throw_error(vm, ErrorType::TypeError, message);
}

void throw_range_error(Vm& vm, std::string_view message) {
  throw_error(vm, ErrorType::RangeError, message);
}

void throw_stack_overflow(Vm& vm) { throw_range_error(vm, "Maximum call stack size exceeded"); }

}  // namespace demovm
