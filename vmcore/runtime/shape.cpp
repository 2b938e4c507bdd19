// Shapes are found again through one weak table, keyed by what they were made from. So a shape
// that no object has any more is collected, and a parent needs no list of its children.
#include "runtime/shape.h"

#include "runtime/cells.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

size_t fixed_size(CellKind kind) {
#define X(name) sizeof(name),
  static constexpr std::array sizes{DEMOVM_OBJECT_KINDS(X)};
#undef X
  return sizes.at(static_cast<size_t>(kind) - static_cast<size_t>(CellKind::Object));
}

Shape* allocate_like(Vm& vm, Handle<Shape> model) {
  auto* const shape = vm.heap.make_old<Shape>();
  shape->prototype.set(vm, model->prototype);
  shape->constructor.set(vm, model->constructor);
  shape->constructor_name.init(model->constructor_name);
  shape->hash = vm.next_hash();
  shape->object_size = model->object_size;
  shape->inline_capacity = model->inline_capacity;
  shape->object_kind = model->object_kind;
  return shape;
}

Slot next_slot(const Shape* shape) {
  const int spare = shape->inline_capacity - shape->property_count;
  if (spare > 0) return Slot::in_object(shape->object_size - spare * sizeof(Value));
  // The first value of the overflow storage is the identity hash.
  return Slot::in_overflow(sizeof(ValueArray) + (1 - spare) * sizeof(Value));
}

void ask_for_inline_slots(Shape* shape) {
  const uint8_t wanted = std::min<uint32_t>(shape->property_count, Shape::max_inline_slots);
  while (!shape->parent.is_hole()) shape = shape->parent;
  shape->wanted_capacity = std::max(shape->wanted_capacity, wanted);
}

}  // namespace

PropertyInfo ShapeLookupCache::search(const Shape* shape, PropertyKey key) {
  for (; shape->property_count != 0; shape = shape->parent) {
    if (shape->key.is_identical(key)) return shape->property;
  }
  return {};
}

Local<Shape> new_empty_shape(Vm& vm, Handle<Value> prototype, CellKind kind,
                             uint32_t inline_slots) {
  if (prototype->is_object()) mark_as_prototype(vm, prototype.as<Object>());
  auto* const shape = vm.heap.make_old<Shape>();
  shape->prototype.set(vm, prototype->try_as<Object>());
  shape->hash = vm.next_hash();
  shape->inline_capacity = std::min(inline_slots, Shape::max_inline_slots);
  shape->object_size = fixed_size(kind) + shape->inline_capacity * sizeof(Value);
  shape->object_kind = kind;
  return Local(vm, shape);
}

Local<Shape> empty_shape(Vm& vm, Handle<Value> prototype, CellKind kind, uint32_t inline_slots) {
  inline_slots = std::min(inline_slots, Shape::max_inline_slots);
  auto* const parent = prototype->try_as<Object>();
  const uint64_t parent_hash = parent != nullptr ? identity_hash(vm, parent) : 0;
  const uint32_t hash =
      mix_hash(parent_hash << 16 | static_cast<uint64_t>(kind) << 8 | inline_slots);
  auto* const known = vm.shapes.find<Shape>(hash, [&](const Shape* shape) {
    return shape->property_count == 0 && shape->prototype == parent && shape->object_kind == kind &&
           shape->inline_capacity == inline_slots;
  });
  if (known != nullptr) return Local(vm, known);

  auto shape = new_empty_shape(vm, prototype, kind, inline_slots);
  vm.shapes.insert(hash, shape);
  return shape;
}

Local<Shape> extend_shape(Vm& vm, Handle<Shape> shape, Handle<PropertyKey> key,
                          Attributes attributes) {
  assert(!shape->is_dictionary && !shape->is_lazy);
  assert(shape->property_count < Shape::max_shared_properties);
  const uint32_t hash = mix_hash(uint64_t{shape->hash} << 32 | key_hash(key) << 4 | attributes);
  auto* child = vm.shapes.find<Shape>(hash, [&](const Shape* known) {
    return known->parent == *shape && known->key.is_identical(key) &&
           known->property.attributes == attributes;
  });
  if (child != nullptr) return Local(vm, child);

  child = allocate_like(vm, shape);
  child->parent.init(shape);
  child->key.init(key);
  child->property = {next_slot(shape), attributes};
  child->property_count = shape->property_count + 1;
  if (!child->property.slot.is_inline() && child->was_constructed()) ask_for_inline_slots(child);
  vm.shapes.insert(hash, child);
  return Local(vm, child);
}

Local<Shape> new_dictionary_shape(Vm& vm, Handle<Shape> like) {
  Shape* const shape = allocate_like(vm, like);
  shape->is_dictionary = true;
  shape->is_extensible = like->is_extensible;
  shape->is_prototype = like->is_prototype;
  return Local(vm, shape);
}

}  // namespace demovm
