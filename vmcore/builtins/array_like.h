// The receiver of an Array method: any object with a length, and usually a dense array.
#pragma once

#include "builtins/builder.h"

namespace demovm {

// The array, if its elements can be read and changed as plain memory, a hole standing for an absent
// property. Ask again after anything that may have run script.
inline Array* as_dense_array(Vm& vm, Value value) {
  auto* const array = value.try_as<Array>();
  if (array == nullptr || vm.prototypes_have_elements || vm.forbids_side_effects()) return nullptr;
  if (array->capacity != 0) return array->length <= array->capacity ? array : nullptr;
  return array->length == 0 && array->elements.is_hole() && !array->shape()->is_prototype ? array
                                                                                          : nullptr;
}

inline Immediate index_value(uint64_t index) {
  return index <= INT32_MAX ? Value::int32(static_cast<int32_t>(index))
                            : Value::from_double(static_cast<double>(index));
}

class ArrayLike {
 public:
  ArrayLike(Vm& vm, Handle<Object> of)
      : object(vm, of), length(length_of_array_like(vm, of)), vm_(vm) {}
  // The receiver of a call. Typed arrays borrow some of Array's methods through natives that have
  // data; those take the array's true length, and not its `length` property.
  ArrayLike(Vm& vm, const CallArgs& args)
      : object(to_object(vm, args.this_value)),
        length(args.callee->data.is_hole() ? length_of_array_like(vm, object)
                                           : object->as<TypedArray>()->length),
        vm_(vm) {}

  // As as_dense_array(), and only while it has the length that was read.
  Array* dense() const {
    Array* const array = as_dense_array(vm_, object);
    return array != nullptr && array->length == length ? array : nullptr;
  }

  Local<Value> get(uint64_t index) const { return get_index(vm_, object, index); }
  // The hole if there is no such property. It allows an interrupt.
  Local<Value> find(uint64_t index) const {
    vm_.allow_interrupt();
    const Array* const array = dense();
    return array != nullptr ? Local(vm_, array->data()[index]) : find_slowly(index);
  }
  // Calls each(index, Handle<Value>) for the elements that are present.
  template <typename Each>
  void for_each(Each&& each) const {
    for (uint64_t i = 0; i < length; ++i) {
      if (const auto item = find(i); !item->is_hole()) each(i, item);
    }
  }
  // For methods that take a callback and its `this`.
  Local<Value> call_back(const CallArgs& args, Handle<Value> item, uint64_t index) const {
    return call(vm_, args[0], args[1], item, index_value(index), object);
  }

  // A hole deletes the property.
  void put(uint64_t index, Handle<Value> value) const;
  void set_length(uint64_t new_length) const;
  // Moves `count` elements, which may overlap their new places.
  void move(uint64_t from, uint64_t to, uint64_t count) const;

  const Local<Object> object;
  const uint64_t length;  // As it was at first.

 private:
  Local<Value> find_slowly(uint64_t index) const;

  Vm& vm_;
};

// A TypeError past 2^53 - 1.
void check_array_like_length(Vm& vm, uint64_t length);
// A RangeError past 2^32 - 1.
Local<Array> new_checked_array(Vm& vm, uint64_t length);
// An array of the class that `original` asks for.
Local<Object> new_species_array(Vm& vm, Handle<Object> original, uint64_t length);
// CreateDataProperty, for filling in a result.
void define_element(Vm& vm, Handle<Object> target, uint64_t index, Handle<Value> value);
// Defines source's elements [start, start + count) in `target`, from `at` on. Holes are skipped.
void define_elements(Vm& vm, Handle<Object> target, uint64_t at, const ArrayLike& source,
                     uint64_t start, uint64_t count);
void set_length(Vm& vm, Handle<Object> target, uint64_t length);

void install_array_readers(Vm& vm);
void install_array_mutators(Vm& vm);
Value array_sort(Vm& vm, const CallArgs& args);

}  // namespace demovm
