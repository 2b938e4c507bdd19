// Boolean.
#include "builtins/builder.h"
#include "builtins/builtins.h"

namespace demovm {
namespace {

Value construct_boolean(Vm& vm, const CallArgs& args) {
  const Immediate truth = Value::boolean(to_boolean(args[0]));
  if (!args.is_construct()) return truth;
  return new_wrapper(
      vm, truth, prototype_from_constructor(vm, args.new_target, vm.intrinsics.boolean_prototype));
}

Value boolean_value_of(Vm& vm, const CallArgs& args) {
  return this_primitive(vm, args, &Value::is_boolean);
}

Value boolean_to_string(Vm& vm, const CallArgs& args) {
  return to_string(vm, this_primitive(vm, args, &Value::is_boolean));
}

}  // namespace

void install_boolean(Vm& vm) {
  define_constructor(vm, {"Boolean", 1, construct_boolean, Purity::Pure},
                     vm.intrinsics.boolean_prototype);
  Builder(vm, vm.intrinsics.boolean_prototype)
      .pure("toString", 0, boolean_to_string)
      .pure("valueOf", 0, boolean_value_of);
}

}  // namespace demovm
