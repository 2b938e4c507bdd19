// Making objects, and the storage of their named properties.
#include "runtime/object.h"

#include "runtime/atoms.h"
#include "runtime/elements.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

// An object with many keys that the source never mentions is being used as a map.
constexpr uint32_t max_shared_data_keys = 32;

HashTable* dictionary_of(const Object* object) { return object->overflow.as<HashTable>(); }

Value hash_for_storage(const Object* object) {
  return Value::int32(static_cast<int32_t>(object->existing_hash()));
}

// Before a change that a lookup through this object would notice.
void invalidate_inherited_lookups(Vm& vm, Shape* shape) {
  if (!shape->is_watched) return;
  shape->is_watched = false;
  ++vm.prototype_epoch;
}

void convert_to_dictionary(Vm& vm, Handle<Object> object) {
  const auto shape = new_dictionary_shape(vm, Local(vm, object->shape()));
  HashTable* const table = HashTable::allocate(vm, object->shape()->property_count + 1);
  for_each_named(object, [&](PropertyKey key, Value value, Attributes attributes) {
    table->add(vm, key, key_hash(key), value, attributes);
  });
  for (const Shape* step = object->shape(); step->property_count != 0; step = step->parent) {
    object->slot(step->property.slot) = Value();
  }
  table->owner_hash.init(hash_for_storage(object));
  object->overflow.set(vm, table);
  object->set_shape(shape);
}

void rebuild_dictionary(Vm& vm, Handle<Object> object) {
  make_shape_unique(vm, object);
  HashTable* const table = HashTable::rebuild(vm, Local(vm, dictionary_of(object)));
  object->overflow.set(vm, table);
}

bool may_share_shape(const Shape* shape, PropertyKey key) {
  const bool is_data = key.is_string() && !key.as<String>()->is_from_source;
  return shape->property_count < (is_data ? max_shared_data_keys : Shape::max_shared_properties);
}

void add_named(Vm& vm, Handle<Object> object, Handle<PropertyKey> key, Handle<Value> value,
               Attributes attributes) {
  if (!object->shape()->is_dictionary) {
    if (may_share_shape(object->shape(), key)) {
      const auto shape = extend_shape(vm, Local(vm, object->shape()), key, attributes);
      make_room_for(vm, object, shape->property.slot);
      object->set_shape(shape);
      vm.heap.write(object->slot(shape->property.slot), value);
      return;
    }
    convert_to_dictionary(vm, object);
  }
  if (dictionary_of(object)->is_full()) rebuild_dictionary(vm, object);
  invalidate_inherited_lookups(vm, object->shape());
  dictionary_of(object)->add(vm, key, key_hash(key), value, attributes);
}

Local<Shape> arguments_shape(Vm& vm, bool is_strict) {
  auto& cached =
      is_strict ? vm.intrinsics.strict_arguments_shape : vm.intrinsics.sloppy_arguments_shape;
  if (*cached == nullptr) {
    auto shape = empty_shape(vm, vm.intrinsics.object_prototype, CellKind::Arguments, 3);
    shape = extend_shape(vm, shape, vm.names.length, attribute::hidden);
    shape = extend_shape(vm, shape, vm.names.callee,
                         is_strict ? attribute::accessor : attribute::hidden);
    cached.set(extend_shape(vm, shape, vm.symbols.iterator, attribute::hidden));
  }
  return Local(vm, cached);
}

}  // namespace

Local<ValueArray> new_value_array(Heap& heap, std::span<const Value> values) {
  ValueArray* const array = ValueArray::allocate(heap, values.size());
  heap.write_range(array->data(), values.data(), values.size());
  return Local(heap, array);
}

Local<Object> new_plain_object(Vm& vm) {
  return Local(vm, allocate_object(vm, vm.intrinsics.object_shape));
}

Local<Array> new_array(Vm& vm, uint32_t length) {
  // A longer array is likely to stay mostly empty.
  constexpr uint32_t max_preallocated = 1 << 25;
  Local array(vm, allocate_object<Array>(vm, vm.intrinsics.array_shape));
  array->length = length;
  if (length != 0 && length <= max_preallocated) {
    ValueArray* const dense = ValueArray::allocate(vm, length);
    array->set_dense_elements(vm, dense);
  }
  return array;
}

Local<Array> new_array_from(Vm& vm, std::span<const Value> values) {
  auto array = new_array(vm);
  if (values.empty()) return array;
  const auto dense = new_value_array(vm, values);
  array->set_dense_elements(vm, dense);
  array->length = values.size();
  return array;
}

void array_push(Vm& vm, Handle<Array> array, Handle<Value> value) {
  // However many holes it has, an array that grows one by one is a list, and stays dense.
  if (array->capacity != 0 && array->length == array->capacity &&
      array->length < max_dense_length) {
    reserve_elements(vm, array, array->length + 1);
  }
  if (array->length < array->capacity) {
    vm.heap.write(array->data()[array->length++], value);
  } else if (value->is_hole()) {
    ++array->length;
  } else {
    put_element(vm, array, array->length, value, attribute::all);
  }
}

Local<Arguments> new_arguments(Vm& vm, std::span<const Value> values, Handle<Value> callee) {
  const bool is_strict = callee->is_undefined();
  const auto dense = new_value_array(vm, values);
  auto* const arguments = allocate_object<Arguments>(vm, arguments_shape(vm, is_strict));
  arguments->elements.init(dense);
  arguments->inline_slots<Arguments>()[0] = Value::int32(static_cast<int32_t>(values.size()));
  arguments->inline_slots<Arguments>()[1] =
      is_strict ? Value(*vm.intrinsics.restricted_accessor) : *callee;
  arguments->inline_slots<Arguments>()[2] = vm.intrinsics.array_values;
  return Local(vm, arguments);
}

void map_arguments(Vm& vm, Handle<Arguments> arguments, Handle<Context> context,
                   Handle<ValueArray> mapped) {
  make_elements_sparse(vm, arguments);
  arguments->context.set(vm, context);
  arguments->mapped.set(vm, mapped);
}

uint32_t identity_hash(Vm& vm, Object* object) {
  if (object->existing_hash() == 0) {
    Value& home = object->overflow.is_cell() ? object->slot(Slot::in_overflow(sizeof(Cell)))
                                             : object->overflow;
    home = Value::int32(static_cast<int32_t>(vm.next_hash()));
  }
  return object->existing_hash();
}

PropertyInfo find_named(Vm& vm, Object* object, PropertyKey key) {
  if (!object->shape()->is_dictionary) return vm.shape_lookups.find(object->shape(), key);
  const HashTable* const table = dictionary_of(object);
  const auto* const entry = table->find(key, key_hash(key));
  if (entry == nullptr) return {};
  const size_t offset =
      reinterpret_cast<uintptr_t>(&entry->value) - reinterpret_cast<uintptr_t>(table);
  return {Slot::in_overflow(offset), static_cast<Attributes>(entry->attributes)};
}

void put_own(Vm& vm, Handle<Object> object, Handle<PropertyKey> key, Handle<Value> value,
             Attributes attributes) {
  if (key->is_index()) return put_element(vm, object, key->as_index(), value, attributes);
  materialize_function(vm, object);
  const PropertyInfo existing = find_named(vm, object, key);
  if (!existing) return add_named(vm, object, key, value, attributes);
  if (existing.attributes == attributes) return vm.heap.write(object->slot(existing.slot), value);

  make_shape_unique(vm, object);
  auto* const entry = dictionary_of(object)->find(key, key_hash(key));
  entry->value.set(vm, value);
  entry->attributes = attributes;
}

void put_own(Vm& vm, Handle<Object> object, std::string_view name, Handle<Value> value,
             Attributes attributes) {
  put_own(vm, object, source_key(vm, name), value, attributes);
}

void remove_own(Vm& vm, Handle<Object> object, Handle<PropertyKey> key) {
  if (key->is_index()) return remove_element(vm, object, key->as_index());
  materialize_function(vm, object);
  if (!find_named(vm, object, key)) return;
  if (const Shape* const shape = object->shape(); shape->key.is_identical(key)) {
    object->slot(shape->property.slot) = Value();
    object->set_shape(shape->parent);
    return;
  }
  make_shape_unique(vm, object);
  HashTable* const table = dictionary_of(object);
  table->remove(*table->find(key, key_hash(key)));
  if (table->is_mostly_empty()) rebuild_dictionary(vm, object);
}

void make_room_for(Vm& vm, Handle<Object> object, Slot slot) {
  if (object->has_room_for(slot)) return;
  const size_t needed = (slot.offset() - sizeof(ValueArray)) / sizeof(Value) + 1;
  ValueArray* const grown = ValueArray::allocate(vm, needed + needed / 2 + 1);
  if (const auto* const old = object->overflow.try_as<ValueArray>()) {
    std::ranges::copy(old->values(), grown->data());
  }
  grown->data()[0] = hash_for_storage(object);
  object->overflow.set(vm, grown);
}

void make_shape_unique(Vm& vm, Handle<Object> object) {
  materialize_function(vm, object);
  if (!object->shape()->is_dictionary) return convert_to_dictionary(vm, object);
  invalidate_inherited_lookups(vm, object->shape());
  if (!object->shape()->is_cached) return;
  const auto shape = new_dictionary_shape(vm, Local(vm, object->shape()));
  object->set_shape(shape);
}

void mark_as_prototype(Vm& vm, Handle<Object> object) {
  if (object->shape()->is_prototype) return;
  make_shape_unique(vm, object);
  object->shape()->is_prototype = true;
  const auto* const wrapper = object->try_as<PrimitiveWrapper>();
  const auto* const text = wrapper != nullptr ? wrapper->value.try_as<String>() : nullptr;
  if (!object->elements.is_hole() || object->is<TypedArray>() ||
      (text != nullptr && text->length > 0)) {
    vm.prototypes_have_elements = true;
  }
}

}  // namespace demovm
