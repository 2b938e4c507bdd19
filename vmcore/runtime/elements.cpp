#include "runtime/elements.h"

#include "runtime/vm.h"

namespace demovm {
namespace {

// A store this far past the end makes dense elements sparse.
constexpr uint32_t max_gap = 1024;
// Sparse elements become dense once that would take no more memory.
constexpr uint32_t slots_per_sparse_entry = 7;
// Large dense elements become sparse, rather than grow, once they have this many for each in use.
constexpr uint32_t most_slots_per_dense_element = 4 * slots_per_sparse_entry;

// Only an array can have headroom.
void set_dense(Heap& heap, Object* object, ValueArray* dense, uint32_t headroom = 0) {
  if (auto* const array = object->try_as<Array>()) {
    array->set_dense_elements(heap, dense, headroom);
  } else {
    object->elements.set(heap, dense);
  }
}

void resize_dense(Vm& vm, Handle<Object> object, uint32_t capacity, uint32_t headroom = 0) {
  ValueArray* const resized = ValueArray::allocate(vm, headroom + capacity);
  const std::span<Value> old = object->dense_elements();
  vm.heap.write_range(resized->data() + headroom, old.data(),
                      std::min<size_t>(old.size(), capacity));
  set_dense(vm, object, resized, headroom);
}

void shrink_if_oversized(Vm& vm, Handle<Array> array) {
  if (is_oversized(array, array->length)) resize_dense(vm, array, 2 * array->length + 4);
}

size_t count_dense(const Object* object) {
  return std::ranges::count_if(object->dense_elements(), [](Value v) { return !v.is_hole(); });
}

// Whether dense elements have room for `index`, or are worth giving it. An object that holds a few
// items under ever higher ids must not grow with the ids.
bool suits_dense(const Object* object, uint32_t index) {
  const size_t capacity = object->dense_elements().size();
  if (index < capacity) return true;
  if (index >= std::min<size_t>(capacity + max_gap, max_dense_length)) return false;
  return capacity <= max_gap || capacity <= count_dense(object) * most_slots_per_dense_element;
}

bool may_be_dense(const Object* object) {
  if (object->is<Array>() && object->as<Array>()->has_readonly_length) return false;
  if (object->is<Arguments>() && !object->as<Arguments>()->mapped.is_hole()) return false;
  return object->is_extensible();
}

void make_dense_if_smaller(Vm& vm, Handle<Object> object) {
  uint64_t length = 0;
  bool is_plain = may_be_dense(object);
  for_each_element(object, [&](uint32_t index, Value, Attributes attributes) {
    length = std::max(length, uint64_t{index} + 1);
    is_plain = is_plain && attributes == attribute::all;
  });
  const uint64_t count = object->elements.as<HashTable>()->count;
  if (!is_plain || length > count * slots_per_sparse_entry || length > max_dense_length) return;

  ValueArray* const dense = ValueArray::allocate(vm, length);
  for_each_element(object,
                   [&](uint32_t index, Value value, Attributes) { dense->set(vm, index, value); });
  set_dense(vm, object, dense);
}

void put_sparse(Vm& vm, Handle<Object> object, PropertyKey index, Handle<Value> value,
                Attributes attributes) {
  if (auto* const entry = find_sparse_element(object, index)) {
    entry->value.set(vm, value);
    entry->attributes = attributes;
    return;
  }
  HashTable* const table = HashTable::with_room(vm, Local(vm, object->elements.as<HashTable>()));
  object->elements.set(vm, table);
  table->add(vm, index, key_hash(index), value, attributes);
  if (table->is_full()) make_dense_if_smaller(vm, object);
}

// Returns the length that is left.
uint32_t truncate_sparse(Array* array, uint32_t length) {
  auto* const table = array->elements.as<HashTable>();
  // Popping must not cost a pass over the whole table.
  if (array->length - length < table->count) {
    for (uint32_t end = array->length; end > length; --end) {
      auto* const entry = find_sparse_element(array, PropertyKey::from_index(end - 1));
      if (entry == nullptr) continue;
      if ((entry->attributes & attribute::configurable) == 0) return end;
      table->remove(*entry);
    }
    return length;
  }
  for_each_element(array, [&](uint32_t index, Value, Attributes attributes) {
    if ((attributes & attribute::configurable) == 0) length = std::max(length, index + 1);
  });
  for (auto& entry : table->entries()) {
    if (!entry.key.is_hole() && PropertyKey(entry.key).as_index() >= length) table->remove(entry);
  }
  return length;
}

}  // namespace

void put_element(Vm& vm, Handle<Object> object, uint32_t index, Handle<Value> value,
                 Attributes attributes) {
  if (object->shape()->is_prototype) vm.prototypes_have_elements = true;

  if (!object->elements.is<HashTable>() && attributes == attribute::all && may_be_dense(object) &&
      suits_dense(object, index)) {
    reserve_elements(vm, object, index + 1);
    vm.heap.write(object->dense_elements()[index], value);
  } else {
    make_elements_sparse(vm, object);
    put_sparse(vm, object, PropertyKey::from_index(index), value, attributes);
  }
  if (auto* const array = object->try_as<Array>())
    array->length = std::max(array->length, index + 1);
}

void remove_element(Vm& vm, Handle<Object> object, uint32_t index) {
  if (auto* const entry = find_sparse_element(object, PropertyKey::from_index(index))) {
    const Local table(vm, object->elements.as<HashTable>());
    table->remove(*entry);
    if (!table->is_mostly_empty()) return;
    HashTable* const smaller = HashTable::rebuild(vm, table);
    object->elements.set(vm, smaller);
  } else if (const auto dense = object->dense_elements(); index < dense.size()) {
    dense[index] = Value();
  }
}

void reserve_elements(Vm& vm, Handle<Object> object, uint32_t length) {
  assert(!object->elements.is<HashTable>() && length <= max_dense_length);
  const uint32_t capacity = object->dense_elements().size();
  if (length <= capacity) return;
  const uint32_t grown = capacity < 1024 ? 2 * capacity + 4 : capacity + capacity / 2;
  // An array that grows at both ends must not lose its room at one whenever the other runs out.
  const uint32_t headroom = object->is<Array>() ? object->as<Array>()->headroom : 0;
  resize_dense(vm, object, std::clamp(grown, length, max_dense_length),
               std::min(headroom, length / 2));
}

void make_elements_sparse(Vm& vm, Handle<Object> object) {
  if (object->elements.is<HashTable>()) return;
  HashTable* const table = HashTable::allocate(vm, count_dense(object));
  for_each_element(object, [&](uint32_t index, Value value, Attributes attributes) {
    const auto key = PropertyKey::from_index(index);
    table->add(vm, key, key_hash(key), value, attributes);
  });
  object->elements.set(vm, table);
  if (auto* const array = object->try_as<Array>()) array->capacity = array->headroom = 0;
}

bool resize_array(Vm& vm, Handle<Array> array, uint32_t length) {
  if (length >= array->length) {
    array->length = length;
  } else if (auto* const sparse = array->elements.try_as<HashTable>()) {
    array->length = truncate_sparse(array, length);
    if (sparse->count == 0 && may_be_dense(array)) array->elements.clear();
  } else {
    const uint32_t end = std::min<uint32_t>(array->length, array->capacity);
    if (length < end) std::fill(array->data() + length, array->data() + end, Value());
    array->length = length;
    shrink_if_oversized(vm, array);
  }
  return array->length == length;
}

void resize_array_front(Vm& vm, Handle<Array> array, uint32_t length) {
  assert(array->length <= array->capacity && length <= max_dense_length);
  const int64_t added = int64_t{length} - array->length;
  if (added < 0) {
    std::fill_n(array->data(), -added, Value::hole());
  } else if (added > array->headroom) {
    resize_dense(vm, array, std::min(array->capacity, array->length + length / 2),
                 added + length / 2);
  }
  array->headroom -= added;
  array->capacity += added;
  array->length = length;
  shrink_if_oversized(vm, array);
}

}  // namespace demovm
