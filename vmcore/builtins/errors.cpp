// Error and its subclasses.
#include "builtins/builder.h"
#include "builtins/builtins.h"

namespace demovm {
namespace {

template <ErrorType type>
Value construct_error(Vm& vm, const CallArgs& args) {
  constexpr bool is_aggregate = type == ErrorType::AggregateError;
  const auto message = args[is_aggregate ? 1 : 0];
  const auto options = args[is_aggregate ? 2 : 1];

  const auto error = new_blank_error(
      vm, prototype_from_constructor(vm, args.new_target, error_prototype(vm, type)));
  if (!message->is_undefined())
    put_own(vm, error, vm.names.message, to_string(vm, message), attribute::hidden);
  if (options->is_object() && has_property(vm, options.as<Object>(), vm.names.cause)) {
    put_own(vm, error, vm.names.cause, get(vm, options, vm.names.cause), attribute::hidden);
  }
  if (is_aggregate) {
    put_own(vm, error, "errors", new_array_from(vm, iterable_to_list(vm, args[0]).span()),
            attribute::hidden);
  }
  capture_stack(vm, error, args.is_construct() ? args.new_target : Handle<Value>(args.callee));
  return error;
}

Value error_to_string(Vm& vm, const CallArgs& args) {
  const auto error = this_as<Object>(vm, args);
  const auto text_of = [&](Handle<PropertyKey> key, std::string_view fallback) {
    const auto value = get(vm, error, key);
    return value->is_undefined() ? new_string(vm, fallback) : to_string(vm, value);
  };
  auto name = text_of(vm.names.name, "Error");
  const auto message = text_of(vm.names.message, "");
  if (name->length != 0 && message->length != 0) name = concat(vm, name, new_string(vm, ": "));
  return concat(vm, name, message);
}

Value capture_stack_trace(Vm& vm, const CallArgs& args) {
  capture_stack(vm, require_object(vm, args[0]),
                args[1]->is_callable() ? args[1] : Handle<Value>(args.callee));
  return Value::undefined();
}

template <ErrorType type>
Local<Object> define_error(Vm& vm, const char* name) {
  const auto prototype = error_prototype(vm, type);
  const uint32_t length = type == ErrorType::AggregateError ? 2 : 1;
  auto constructor =
      define_constructor(vm, {name, length, construct_error<type>, Purity::Pure}, prototype);
  if (type != ErrorType::Error) set_prototype(vm, constructor, vm.intrinsics.error_constructor);
  Builder(vm, prototype).value("name", source_atom(vm, name)).value("message", vm.names.empty);
  return constructor;
}

}  // namespace

void install_errors(Vm& vm) {
  vm.intrinsics.error_constructor.set(define_error<ErrorType::Error>(vm, "Error"));
  Builder(vm, vm.intrinsics.error_constructor)
      .pure("captureStackTrace", 2, capture_stack_trace)
      .value(vm.names.stack_trace_limit, Value::int32(10), attribute::all);
  Builder(vm, vm.intrinsics.error_prototype).pure("toString", 0, error_to_string);

  define_error<ErrorType::EvalError>(vm, "EvalError");
  define_error<ErrorType::RangeError>(vm, "RangeError");
  define_error<ErrorType::ReferenceError>(vm, "ReferenceError");
  define_error<ErrorType::SyntaxError>(vm, "SyntaxError");
  define_error<ErrorType::TypeError>(vm, "TypeError");
  define_error<ErrorType::URIError>(vm, "URIError");
  define_error<ErrorType::AggregateError>(vm, "AggregateError");
}

}  // namespace demovm
