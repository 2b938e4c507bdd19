// How objects and arrays are laid out and made, and raw access to what they hold. The language's
// own operations on them are in runtime/properties.h.
#pragma once

#include "runtime/hash_table.h"
#include "runtime/shape.h"
#include "runtime/string.h"

namespace demovm {

// The fixed fields of its class come first, then the inline slots. A subclass's visit() lists
// only the fields that it adds.
struct Object : Cell {
  static constexpr KindRange kinds{CellKind::Object, CellKind::BoundFunction};

  // The properties that have no inline slot: a ValueArray, or a dictionary's HashTable. The
  // identity hash is the first value of either, or is here itself if there is neither.
  Field<> overflow;
  // Indexed properties: none, a dense ValueArray with holes, or a sparse HashTable. Dense ones
  // have all attributes, and their object is extensible.
  Field<> elements;

  Object* prototype() const { return shape()->prototype; }
  bool inherits_from(const Object* ancestor) const {
    const Object* link = prototype();
    while (link != nullptr && link != ancestor) link = link->prototype();
    return link != nullptr;
  }
  bool is_extensible() const { return shape()->is_extensible; }

  Value& slot(Slot where) {
    char* const base = reinterpret_cast<char*>(where.is_inline() ? this : overflow.as_cell());
    return *reinterpret_cast<Value*>(base + where.offset());
  }
  // In the order of their properties. T is the object's own class.
  template <typename T = Object>
  Value* inline_slots() const {
    assert(kind() == T::kinds.first);
    return trailing<Value>(static_cast<const T*>(this));
  }
  // Whether the storage for a slot exists, so that adding its property allocates nothing.
  bool has_room_for(Slot where) const {
    return where.is_inline() || (overflow.is_cell() && where.offset() < overflow.as_cell()->size());
  }

  inline std::span<Value> dense_elements() const;
  // The hole means that the slow path has to be asked.
  Value dense_element(uint32_t index) const {
    const std::span<Value> dense = dense_elements();
    return index < dense.size() ? dense[index] : Value();
  }

  // 0 until identity_hash() has been asked for.
  uint32_t existing_hash() const {
    const Value hash = overflow.is_cell() ? *trailing<Value>(overflow.as_cell()) : Value(overflow);
    return hash.as_int32();
  }

  void visit(auto&) {}
};

struct Array : Object {
  static constexpr KindRange kinds{CellKind::Array};
  static constexpr uint32_t max_length = UINT32_MAX;

  uint32_t length = 0;
  // The length of the dense elements, or 0. Those from `length` on are holes.
  uint32_t capacity = 0;
  // Holes in the storage before the first element, so that shift() and unshift() move nothing.
  uint32_t headroom = 0;
  bool has_readonly_length = false;  // Such an array is sparse.

  // For indices below `capacity`.
  Value* data() const { return elements.as<ValueArray>()->data() + headroom; }
  // The hole means that the slow path has to be asked.
  Value dense_at(uint32_t index) const { return index < capacity ? data()[index] : Value(); }
  void set_dense_elements(Heap& heap, ValueArray* dense, uint32_t first = 0) {
    elements.set(heap, dense);
    capacity = dense->length() - first;
    headroom = first;
  }
};

std::span<Value> Object::dense_elements() const {
  const auto* const dense = elements.try_as<ValueArray>();
  if (dense == nullptr) return {};
  return dense->values().subspan(is<Array>() ? as<Array>()->headroom : 0);
}

// An arguments object. One that aliases parameters keeps its elements sparse, out of the way of
// the fast paths.
struct Arguments : Object {
  static constexpr KindRange kinds{CellKind::Arguments};

  Field<Context> context;
  Field<ValueArray> mapped;  // For each index, its int32 place in `context`, or the hole.

  void visit(auto& v) {
    v.field("context", context);
    v.field("mapped", mapped);
  }
};

// A Boolean, Number, String or Symbol object. A string in it is flat.
struct PrimitiveWrapper : Object {
  static constexpr KindRange kinds{CellKind::PrimitiveWrapper};

  Field<> value;

  void visit(auto& v) { v.field("value", value); }
};

struct ErrorObject : Object {
  static constexpr KindRange kinds{CellKind::ErrorObject};
};

// Making objects.

// `shape` must be for T, with any properties that it has inline; they start as holes.
template <typename T = Object>
T* build_object(void* address, const Shape* shape) {
  assert(shape->object_kind == T::kinds.first);
  const size_t size = shape->object_size;
  T* const object = new (address) T;
  object->init_header(T::kinds.first, size, shape);
  fill_with_holes({object->template inline_slots<T>(), (size - sizeof(T)) / sizeof(Value)});
  return object;
}

template <typename T = Object>
T* allocate_object(Heap& heap, Handle<Shape> shape) {
  void* const address = heap.allocate(shape->object_size);
  return build_object<T>(address, shape);
}

// `prototype` is an object or null.
template <typename T = Object>
Local<T> new_object(std::same_as<Vm> auto& vm, Handle<Value> prototype, uint32_t inline_slots = 0) {
  const auto shape = empty_shape(vm, prototype, T::kinds.first, inline_slots);
  return Local<T>(vm, allocate_object<T>(vm, shape));
}

// As `{}` makes.
Local<Object> new_plain_object(Vm& vm);
// `length` holes.
Local<Array> new_array(Vm& vm, uint32_t length = 0);
// `values` must be rooted, as a LocalList or the registers are. Holes are allowed.
Local<Array> new_array_from(Vm& vm, std::span<const Value> values);
// Appends to an array that is known to accept it, such as one being built. Holes are allowed.
void array_push(Vm& vm, Handle<Array> array, Handle<Value> value);
// As strict code has it, with a `callee` that throws, if `callee` is undefined. `values` is rooted.
Local<Arguments> new_arguments(Vm& vm, std::span<const Value> values, Handle<Value> callee);
// Makes a new arguments object alias its function's parameters.
void map_arguments(Vm& vm, Handle<Arguments> arguments, Handle<Context> context,
                   Handle<ValueArray> mapped);

// Raw storage. None of these runs script, checks attributes or knows of exotic properties.

// Does not allocate. 28 bits, never 0, and the same wherever the object moves.
uint32_t identity_hash(Vm& vm, Object* object);
// Of an atom, a symbol or an index.
inline uint32_t key_hash(PropertyKey key) {
  if (key.is_index()) return mix_hash(key.bits());
  return key.is_symbol() ? key.as<Symbol>()->hash : key.as<String>()->cached_hash;
}

// Does not allocate. `key` is not an index.
PropertyInfo find_named(Vm& vm, Object* object, PropertyKey key);
// Adds or replaces an own property, named or indexed. With attribute::accessor, `value` is an
// Accessor. An array grows to hold it.
void put_own(Vm& vm, Handle<Object> object, Handle<PropertyKey> key, Handle<Value> value,
             Attributes attributes = attribute::all);
void put_own(Vm& vm, Handle<Object> object, std::string_view name, Handle<Value> value,
             Attributes attributes = attribute::all);
void remove_own(Vm& vm, Handle<Object> object, Handle<PropertyKey> key);
// Grows the overflow storage so that has_room_for(slot).
void make_room_for(Vm& vm, Handle<Object> object, Slot slot);
// Gives the object a dictionary shape that no cache knows, so that the shape may be changed.
void make_shape_unique(Vm& vm, Handle<Object> object);
void mark_as_prototype(Vm& vm, Handle<Object> object);

// Calls visit(PropertyKey, Value, Attributes) for each named property, oldest first, private ones
// too. `visit` must not allocate.
template <typename Visit>
void for_each_named(Object* object, Visit&& visit) {
  const Shape* shape = object->shape();
  if (shape->is_dictionary) {
    for (const auto& entry : object->overflow.as<HashTable>()->entries()) {
      if (!entry.key.is_hole())
        visit(PropertyKey(entry.key), Value(entry.value), Attributes(entry.attributes));
    }
    return;
  }
  std::array<const Shape*, Shape::max_shared_properties> steps;
  const size_t count = shape->property_count;
  for (size_t i = count; i-- > 0; shape = shape->parent) steps[i] = shape;
  for (const Shape* step : std::span(steps.data(), count)) {
    visit(step->key.get(), object->slot(step->property.slot), step->property.attributes);
  }
}

// Calls visit(uint32_t index, Value, Attributes) for each stored element; sparse ones come in no
// particular order. `visit` must not allocate.
template <typename Visit>
void for_each_element(const Object* object, Visit&& visit) {
  if (const auto* const sparse = object->elements.try_as<HashTable>()) {
    for (const auto& entry : sparse->entries()) {
      if (entry.key.is_hole()) continue;
      visit(PropertyKey(entry.key).as_index(), Value(entry.value), Attributes(entry.attributes));
    }
    return;
  }
  const std::span<Value> dense = object->dense_elements();
  for (uint32_t i = 0; i < dense.size(); ++i) {
    if (!dense[i].is_hole()) visit(i, dense[i], attribute::all);
  }
}

}  // namespace demovm
