// The storage of indexed properties, and its changes between dense and sparse. Nothing here runs
// script or checks attributes.
#pragma once

#include "runtime/object.h"

namespace demovm {

// Dense elements are never longer than this.
inline constexpr uint32_t max_dense_length = 1 << 28;

inline HashTable::Entry* find_sparse_element(const Object* object, PropertyKey index) {
  const auto* const sparse = object->elements.try_as<HashTable>();
  return sparse != nullptr ? sparse->find(index, key_hash(index)) : nullptr;
}

void put_element(Vm& vm, Handle<Object> object, uint32_t index, Handle<Value> value,
                 Attributes attributes);
void remove_element(Vm& vm, Handle<Object> object, uint32_t index);

// Gives elements that are not sparse room for `length`, and some to spare.
void reserve_elements(Vm& vm, Handle<Object> object, uint32_t length);
void make_elements_sparse(Vm& vm, Handle<Object> object);

// Whether dense elements should be given up for smaller ones, once the array has this length.
inline bool is_oversized(const Array* array, uint32_t length) {
  constexpr uint32_t not_worth_shrinking = 64;
  const uint32_t storage = array->headroom + array->capacity;
  return storage > not_worth_shrinking && length < storage / 4;
}

// Stops short, and returns false, at an element that cannot be deleted.
bool resize_array(Vm& vm, Handle<Array> array, uint32_t length);
// Drops elements, or adds holes, at the front of an array that is dense over its whole length. The
// other elements stay where they are, unless the storage is outgrown or oversized.
void resize_array_front(Vm& vm, Handle<Array> array, uint32_t length);

}  // namespace demovm
