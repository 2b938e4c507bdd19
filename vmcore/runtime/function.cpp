#include "runtime/function.h"

#include "interpreter/code.h"
#include "runtime/atoms.h"
#include "runtime/properties.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

// A constructor's first instances show how many slots the later ones should have.
constexpr uint8_t instances_watched = 16;

void add_length_and_name(Vm& vm, Handle<Object> function, uint32_t length, Handle<String> name) {
  put_own(vm, function, vm.names.length, Value::number(length), attribute::configurable);
  put_own(vm, function, vm.names.name, name, attribute::configurable);
}

void add_prototype(Vm& vm, Handle<Function> function) {
  const bool is_generator = function->code->is_generator();
  if (!is_generator &&
      (!function->code->is_constructor() || function->code->is_class_constructor()))
    return;
  const auto prototype = new_object(
      vm, is_generator ? vm.intrinsics.generator_prototype : vm.intrinsics.object_prototype);
  if (!is_generator) put_own(vm, prototype, vm.names.constructor, function, attribute::hidden);
  mark_as_prototype(vm, prototype);
  put_own(vm, function, vm.names.prototype, prototype, attribute::writable);
}

// What the constructor and those that it extends assign to `this`.
uint32_t expected_properties(Object* constructor) {
  uint32_t count = 0;
  for (; constructor != nullptr && constructor->is<Function>();
       constructor = constructor->prototype()) {
    count += constructor->as<Function>()->code->expected_properties();
  }
  return count;
}

void update_instance_shape(Vm& vm, Handle<Function> constructor, Handle<Object> prototype) {
  Shape* const old = constructor->instance_shape;
  const bool is_current = old != nullptr && old->prototype == *prototype;
  if (is_current && old->instances_to_watch == 0) return;
  if (is_current && old->wanted_capacity <= old->inline_capacity) {
    --old->instances_to_watch;
    return;
  }
  const uint32_t slots = is_current ? old->wanted_capacity : expected_properties(constructor);
  const uint8_t to_watch = is_current ? old->instances_to_watch - 1 : instances_watched;
  const auto name = source_atom(vm, constructor->code->bytecode->display_name());
  const auto shape = new_empty_shape(vm, prototype, CellKind::Object, slots);
  shape->constructor.set(vm, constructor);
  shape->constructor_name.init(name);
  shape->instances_to_watch = to_watch;
  shape->property = find_named(vm, constructor, vm.names.prototype);
  constructor->instance_shape.set(vm, shape);
}

// Whether the last instance's shape will do for the next.
bool has_settled_shape(Vm& vm, Function* constructor) {
  const Shape* const shape = constructor->instance_shape;
  if (shape == nullptr || shape->instances_to_watch != 0) return false;
  // `prototype` cannot be deleted, so outside a dictionary it stays where it was.
  const PropertyInfo property = constructor->shape()->is_dictionary
                                    ? find_named(vm, constructor, vm.names.prototype)
                                    : shape->property;
  return property && constructor->slot(property.slot).is_identical(shape->prototype);
}

[[gnu::noinline]] Object* allocate_early_instance(Vm& vm, Handle<Object> new_target) {
  const auto prototype = prototype_from_constructor(vm, new_target, vm.intrinsics.object_prototype);
  if (!new_target->is<Function>()) return new_object(vm, prototype);
  const auto constructor = new_target.as<Function>();
  update_instance_shape(vm, constructor, prototype);
  return allocate_object(vm, Local(vm, constructor->instance_shape.get()));
}

Local<NativeFunction> allocate_native(Vm& vm, NativeInfo* info) {
  auto* const function = allocate_object<NativeFunction>(vm, vm.intrinsics.native_function_shape);
  function->info = info;
  return Local(vm, function);
}

}  // namespace

Local<Shape> new_lazy_function_shape(Vm& vm, Handle<Object> prototype, CellKind kind) {
  auto shape = new_empty_shape(vm, prototype, kind, 0);
  shape->is_lazy = true;
  return shape;
}

void materialize_function(Vm& vm, Handle<Object> function) {
  if (!function->shape()->is_lazy) [[likely]]
    return;
  const auto shape = empty_shape(vm, Local(vm, function->prototype()), function->kind(), 0);
  function->set_shape(shape);
  if (const auto* const native = function->try_as<NativeFunction>()) {
    const NativeInfo& info = *native->info;
    add_length_and_name(vm, function, info.length, source_atom(vm, info.name));
  } else {
    const auto closure = function.as<Function>();
    add_length_and_name(vm, function, closure->code->bytecode->length,
                        Local(vm, closure->code->name()));
    add_prototype(vm, closure);
  }
}

Local<NativeFunction> new_native(Vm& vm, NativeInfo info) {
  return allocate_native(vm, vm.add_native_info(std::move(info)));
}

Local<NativeFunction> new_native_closure(Vm& vm, const NativeInfo& info, Handle<Value> data) {
  auto function = allocate_native(vm, vm.shared_native_info(info));
  function->data.init(data);
  return function;
}

bool is_constructor(Value value) {
  while (const auto* const bound = value.try_as<BoundFunction>()) value = bound->target;
  if (const auto* const native = value.try_as<NativeFunction>())
    return native->info->is_constructor;
  return value.is<Function>() && value.as<Function>()->code->is_constructor();
}

void set_function_name(Vm& vm, Handle<Object> function, Handle<PropertyKey> key,
                       std::string_view prefix) {
  StringBuilder name(vm);
  name.append_ascii(prefix);
  if (!key->is_symbol()) {
    name.append(key_to_value(vm, key).as<String>());
  } else if (const auto* const symbol = key->as<Symbol>(); !symbol->description.is_hole()) {
    name.append_ascii(symbol->is_private ? "" : "[");
    name.append(symbol->description);
    name.append_ascii(symbol->is_private ? "" : "]");
  }
  put_own(vm, function, vm.names.name, name.build(), attribute::configurable);
}

Object* allocate_instance(Vm& vm, Handle<Object> new_target) {
  if (!new_target->is<Function>() || !has_settled_shape(vm, new_target->as<Function>()))
      [[unlikely]] {
    return allocate_early_instance(vm, new_target);
  }
  const auto constructor = new_target.as<Function>();
  void* const address = vm.heap.allocate(constructor->instance_shape->object_size);
  return build_object(address, constructor->instance_shape);
}

Local<Object> prototype_from_constructor(Vm& vm, Handle<Value> new_target,
                                         Handle<Object> fallback) {
  if (new_target->is_undefined()) return Local(vm, fallback);
  const auto prototype = get(vm, new_target, vm.names.prototype);
  return Local(vm, prototype->is_object() ? prototype.as<Object>() : fallback);
}

Local<Value> call_with_list(Vm& vm, Handle<Value> callee, Handle<Value> this_value,
                            std::span<const Value> arguments) {
  return Local(vm, invoke(vm, callee, this_value, Value::undefined(), arguments));
}

Local<Object> construct_with_list(Vm& vm, Handle<Value> callee, Handle<Value> new_target,
                                  std::span<const Value> arguments) {
  if (new_target->is_undefined()) throw_type_error(vm, "undefined is not a constructor");
  return Local(vm, invoke(vm, callee, Value::undefined(), new_target, arguments).as<Object>());
}

}  // namespace demovm
