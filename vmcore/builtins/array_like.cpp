#include "builtins/array_like.h"

#include "runtime/elements.h"

namespace demovm {

Local<Value> ArrayLike::find_slowly(uint64_t index) const {
  const auto key = index_key(vm_, index);
  return has_property(vm_, object, key) ? demovm::get(vm_, object, key) : Local<Value>(vm_);
}

void ArrayLike::put(uint64_t index, Handle<Value> value) const {
  if (value->is_hole()) {
    vm_.allow_interrupt();
    delete_property(vm_, object, index_key(vm_, index));
  } else {
    set_index(vm_, object, index, value);
  }
}

void ArrayLike::set_length(uint64_t new_length) const {
  demovm::set_length(vm_, object, new_length);
}

void ArrayLike::move(uint64_t from, uint64_t to, uint64_t count) const {
  if (count == 0) return;
  if (dense() != nullptr && to + count <= max_dense_length) {
    reserve_elements(vm_, object, to + count);
    auto* const array = object->as<Array>();
    array->length = std::max(length, to + count);
    vm_.heap.write_range(array->data() + to, array->data() + from, count);
    return;
  }
  const bool backwards = from < to && (to < from + count || to + count > length);
  for (uint64_t step = 0; step < count; ++step) {
    const uint64_t offset = backwards ? count - 1 - step : step;
    put(to + offset, find(from + offset));
  }
}

void check_array_like_length(Vm& vm, uint64_t length) {
  if (length > max_safe_integer)
    throw_type_error(vm, "An array-like object's length cannot exceed 2**53-1");
}

Local<Array> new_checked_array(Vm& vm, uint64_t length) {
  if (length > Array::max_length) throw_range_error(vm, "Invalid array length");
  return new_array(vm, length);
}

Local<Object> new_species_array(Vm& vm, Handle<Object> original, uint64_t length) {
  if (!original->is<Array>()) return new_checked_array(vm, length);
  auto constructor = get(vm, original, vm.names.constructor);
  if (constructor->is_object()) {
    constructor = get(vm, constructor, vm.symbols.species);
    if (constructor->is_null()) constructor = Value::undefined();
  }
  if (constructor->is_undefined() || constructor->is_identical(vm.intrinsics.array_constructor)) {
    return new_checked_array(vm, length);
  }
  return construct(vm, constructor, index_value(length));
}

void define_element(Vm& vm, Handle<Object> target, uint64_t index, Handle<Value> value) {
  Array* const array = as_dense_array(vm, target);
  if (array != nullptr && index < array->capacity && try_store_dense(vm, array, index, value))
    return;
  create_data_property(vm, target, index_key(vm, index), value);
}

void define_elements(Vm& vm, Handle<Object> target, uint64_t at, const ArrayLike& source,
                     uint64_t start, uint64_t count) {
  if (count == 0) return;
  if (source.dense() != nullptr && as_dense_array(vm, target) != nullptr &&
      *target != *source.object && at + count <= max_dense_length) {
    reserve_elements(vm, target, at + count);
    auto* const array = target->as<Array>();
    for (uint64_t i = 0; const Value value : std::span(source.dense()->data() + start, count)) {
      if (!value.is_hole()) try_store_dense(vm, array, at + i, value);
      ++i;
    }
    return;
  }
  for (uint64_t i = 0; i < count; ++i) {
    const auto value = source.find(start + i);
    if (!value->is_hole()) define_element(vm, target, at + i, value);
  }
}

void set_length(Vm& vm, Handle<Object> target, uint64_t length) {
  if (as_dense_array(vm, target) != nullptr && length <= Array::max_length) {
    resize_array(vm, target.as<Array>(), length);
  } else {
    set(vm, target, vm.names.length, index_value(length));
  }
}

}  // namespace demovm
