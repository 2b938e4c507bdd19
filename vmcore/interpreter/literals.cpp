// The instructions that make objects, arrays, functions and classes.
#include "builtins/regexp.h"
#include "interpreter/activation.h"

namespace demovm {
namespace {

Function* allocate_closure(Vm& vm, Handle<Shape> shape, Handle<Code> code, Handle<Value> context) {
  auto* const closure = allocate_object<Function>(vm, shape);
  closure->code.init(code);
  closure->context.init(unbox<Context>(context));
  return closure;
}

/// What a class's instances inherit from.
Local<Value> inherited_prototype(Vm& vm, Handle<Value> heritage) {
  if (heritage->is_hole()) return Local<Value>(vm, vm.intrinsics.object_prototype);
  if (heritage->is_null()) return Local(vm, heritage);
  if (!is_constructor(heritage)) {
    throw_type_error(vm,
                     "Class extends value " + describe(heritage) + " is not a constructor or null");
  }
  auto prototype = get(vm, heritage, vm.names.prototype);
  if (!prototype->is_object() && !prototype->is_null()) {
    throw_type_error(
        vm, "Class extends value does not have valid prototype property " + describe(prototype));
  }
  return prototype;
}

}  // namespace

Function* new_closure(Vm& vm, Handle<Code> code, Handle<Value> context) {
  const Bytecode& bytecode = *code->bytecode;
  const Root<Shape>& shape = bytecode.is_generator ? vm.intrinsics.generator_function_shape
                             : bytecode.is_async   ? vm.intrinsics.async_function_shape
                                                   : vm.intrinsics.function_shape;
  return allocate_closure(vm, shape, code, context);
}

void perform(Activation now, op::NewObject& op) {
  Object* const object = allocate_object(now.vm, now.constant<Shape>(op.shape));
  std::ranges::copy(now[op.values], object->inline_slots());
  now.set(op.result, object);
}

void perform(Activation now, op::NewArray& op) {
  now.set(op.result, new_array_from(now.vm, now[op.values]));
}

void perform(Activation now, op::Append& op) {
  array_push(now.vm, now[op.object].as<Array>(), now[op.value]);
}

void perform(Activation now, op::NewRegExp& op) {
  now.set(op.result,
          new_regexp(now.vm, now.constant<String>(op.pattern), now.constant<String>(op.flags)));
}

void perform(Activation now, op::NewClosure& op) {
  now.set(op.result, new_closure(now.vm, now.constant<Code>(op.constant), now[op.context]));
}

void perform(Activation now, op::NameFunction& op) {
  const char* prefix = op.definition == Definition::Getter   ? "get "
                       : op.definition == Definition::Setter ? "set "
                                                             : "";
  set_function_name(now.vm, now[op.function].as<Object>(), now[op.key].as<PropertyKey>(), prefix);
}

void perform(Activation now, op::NewClass& op) {
  Vm& vm = now.vm;
  const Handle<Value> heritage = now[op.heritage];
  const auto prototype = new_object(vm, inherited_prototype(vm, heritage));
  const auto shape = heritage->is_object() ? new_lazy_function_shape(vm, heritage.as<Object>())
                                           : Local<Shape>(vm, vm.intrinsics.function_shape);
  const Local constructor(
      vm, allocate_closure(vm, shape, now.constant<Code>(op.code), now[op.context]));
  put_own(vm, constructor, vm.names.prototype, prototype, attribute::none);
  mark_as_prototype(vm, prototype);
  put_own(vm, prototype, vm.names.constructor, constructor, attribute::hidden);
  now.set(op.result, constructor);
  now.set(op.prototype, prototype);
}

void perform(Activation now, op::NewArguments& op) {
  const Handle<Value> callee = op.reveals_callee ? now.at(fixed_register::callee) : undefined_value;
  now.set(op.result, new_arguments(now.vm, now.arguments(), callee));
}

void perform(Activation now, op::NewMappedArguments& op) {
  const auto slots = now.constant<ValueArray>(op.constant);
  // Each object has its own map, as it may lose entries, and only of the parameters it was given.
  const Local mapped(
      now.vm,
      ValueArray::allocate(now.vm, std::min<size_t>(slots->length(), now.arguments().size())));
  std::copy_n(slots->data(), mapped->length(), mapped->data());
  const auto arguments = new_arguments(now.vm, now.arguments(), now.at(fixed_register::callee));
  map_arguments(now.vm, arguments, now[op.context].as<Context>(), mapped);
  now.set(op.result, arguments);
}

void perform(Activation now, op::NewRest& op) {
  const auto all = now.arguments();
  const size_t named = std::min<size_t>(now.frame.bytecode().parameter_count, all.size());
  now.set(op.result, new_array_from(now.vm, all.subspan(named)));
}

}  // namespace demovm
