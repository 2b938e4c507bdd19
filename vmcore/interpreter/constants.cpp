// Makes a function's constants from the compiler's recipes.
#include "interpreter/activation.h"

namespace demovm {
namespace {

using List = std::span<const uint32_t>;

Local<Value> string_at(Vm& vm, const CompiledScript& script, StringIndex index) {
  if (index == no_string) return Local<Value>(vm, Value::undefined());
  return source_atom(vm, script.strings[index]);
}

LocalList strings_in(Vm& vm, const CompiledScript& script, List list) {
  LocalList strings(vm);
  for (const StringIndex index : list) strings.push_back(string_at(vm, script, index));
  return strings;
}

Value make_shape(Vm& vm, const CompiledScript& script, List keys) {
  if (keys.empty()) return vm.intrinsics.object_shape;
  auto shape = empty_shape(vm, vm.intrinsics.object_prototype, CellKind::Object, keys.size());
  for (const StringIndex key : keys) {
    shape = extend_shape(vm, shape, source_key(vm, script.strings[key]), attribute::all);
  }
  return shape;
}

Value make_template_object(Vm& vm, const CompiledScript& script, List list) {
  const size_t count = list.size() / 2;
  const auto cooked = new_array_from(vm, strings_in(vm, script, list.first(count)).span());
  const auto raw = new_array_from(vm, strings_in(vm, script, list.last(count)).span());
  set_integrity(vm, raw, Integrity::Frozen);
  put_own(vm, cooked, vm.names.raw, raw, attribute::none);
  set_integrity(vm, cooked, Integrity::Frozen);
  return cooked;
}

Value make_parameter_slots(Vm& vm, List slots) {
  ValueArray* const array = ValueArray::allocate(vm, slots.size());
  for (size_t i = 0; i < slots.size(); ++i) {
    if (slots[i] != no_slot) array->data()[i] = Value::number(slots[i]);
  }
  return array;
}

Value make(Vm& vm, Handle<Script> owner, ConstantRecipe recipe) {
  using Kind = ConstantRecipe::Kind;
  CompiledScript& script = owner->compiled();
  switch (recipe.kind) {
    case Kind::String: return string_at(vm, script, recipe.index);
    case Kind::Function: return new_code(vm, owner, script.functions[recipe.index]);
    case Kind::Names:
      return new_value_array(vm, strings_in(vm, script, script.lists[recipe.index]).span());
    case Kind::Shape: return make_shape(vm, script, script.lists[recipe.index]);
    case Kind::TemplateObject: return make_template_object(vm, script, script.lists[recipe.index]);
    case Kind::ParameterSlots: break;
  }
  return make_parameter_slots(vm, script.lists[recipe.index]);
}

}  // namespace

Value materialize_constant(Vm& vm, Handle<Code> code, uint32_t index) {
  const Value value = make(vm, Local(vm, code->script.get()), code->bytecode->constants[index]);
  vm.heap.write(code->constants()[index], value);
  return value;
}

Local<Code> new_code(Vm& vm, Handle<Script> script, Bytecode& bytecode) {
  const auto name = source_atom(vm, bytecode.script->strings[bytecode.name]);
  auto* const code = vm.heap.make_old<Code>(bytecode.constants.size() * sizeof(Value));
  code->bytecode = &bytecode;
  code->script.init(script);
  code->name_atom.init(name);
  fill_with_holes(code->values());
  return Local(vm, code);
}

}  // namespace demovm
