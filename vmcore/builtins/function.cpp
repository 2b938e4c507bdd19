// Function.prototype. The constructor compiles source, so it is the interpreter's.
#include "builtins/builtins.h"
#include "builtins/object.h"
#include "interpreter/code.h"

namespace demovm {
namespace {

double bound_length(Vm& vm, Handle<Object> target, size_t bound_count) {
  if (!has_own_property(vm, target, vm.names.length)) return 0;
  const auto length = get(vm, target, vm.names.length);
  return length->is_number()
             ? std::max(0.0, to_integer(vm, length) - static_cast<double>(bound_count))
             : 0;
}

Value function_bind(Vm& vm, const CallArgs& args) {
  const auto target = require_callable(vm, args.this_value);
  const auto arguments = new_value_array(vm, args.from(1));
  const auto bound = new_object<BoundFunction>(vm, Local(vm, prototype_value(target)), 2);
  bound->target.init(target);
  bound->bound_this.init(args[0]);
  bound->bound_arguments.init(arguments);

  const double length = bound_length(vm, target, arguments->length());
  put_own(vm, bound, vm.names.length, Value::number(length), attribute::configurable);
  Local name = source_atom(vm, "bound ");
  if (const auto own = get(vm, target, vm.names.name); own->is_string())
    name = concat(vm, name, own.as<String>());
  put_own(vm, bound, vm.names.name, name, attribute::configurable);
  return bound;
}

Value function_to_string(Vm& vm, const CallArgs& args) {
  const auto function = require_callable(vm, args.this_value);
  if (function->is<Function>())
    return new_string(vm, function->as<Function>()->code->source_text());
  const auto* const native = function->try_as<NativeFunction>();
  return new_string(
      vm, "function " + (native != nullptr ? native->info->name : "") + "() { [native code] }");
}

Value function_has_instance(Vm& vm, const CallArgs& args) {
  return Value::boolean(ordinary_has_instance(vm, args.this_value, args[0]));
}

// `caller` and `arguments` are restricted, but old code reads them from sloppy functions.
Value legacy_property(Vm& vm, const CallArgs& args) {
  const auto* const function = args.this_value->try_as<Function>();
  if (function != nullptr && function->code->is_constructor() &&
      !function->code->bytecode->is_strict) {
    return Value::null();
  }
  return call(vm, Local(vm, vm.intrinsics.restricted_accessor->getter.get()), args.this_value);
}

}  // namespace

void install_function(Vm& vm) {
  const auto has_instance =
      new_native(vm, {"[Symbol.hasInstance]", 1, function_has_instance, Purity::Pure});
  vm.intrinsics.function_has_instance.set(has_instance);
  Builder(vm, vm.intrinsics.function_prototype)
      .forwarding("apply", 2, Forwarding::Apply)
      .forwarding("call", 1, Forwarding::Call)
      .pure("bind", 1, function_bind)
      .pure("toString", 0, function_to_string)
      .getter("arguments", legacy_property, legacy_property)
      .getter("caller", legacy_property, legacy_property)
      .constant(vm.symbols.has_instance, has_instance);
}

}  // namespace demovm
