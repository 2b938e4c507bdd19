// What the files that define buffers and their views share.
#pragma once

#include "builtins/builder.h"

namespace demovm {

struct Slice {
  uint32_t start;
  uint32_t count;
};

// The arguments of slice() and its like.
inline Slice to_slice(Vm& vm, Handle<Value> start, Handle<Value> end, uint32_t length) {
  const uint32_t first = to_relative_index(vm, start, length, 0);
  const uint32_t last = to_relative_index(vm, end, length, length);
  return {first, last > first ? last - first : 0};
}

template <typename View>
Value view_buffer(Vm& vm, const CallArgs& args) {
  return this_as<View>(vm, args)->buffer;
}

template <typename View>
Value view_byte_offset(Vm& vm, const CallArgs& args) {
  return Value::number(this_as<View>(vm, args)->byte_offset);
}

// Converts `value`, which may run script.
void store_value(Vm& vm, Handle<TypedArray> array, uint32_t index, Handle<Value> value);
// Both copy all of `source`, for which `target` has room from `offset` on. The first is right even
// if the two overlap.
void copy_elements(Vm& vm, TypedArray* target, uint32_t offset, const TypedArray* source);
void copy_array_like(Vm& vm, Handle<TypedArray> target, uint32_t offset, Handle<Object> source,
                     uint32_t length);

// Calls `constructor`, and checks that it made a typed array; the second, one that is long enough.
Local<TypedArray> construct_typed_array(Vm& vm, Handle<Value> constructor,
                                        std::span<const Value> arguments);
Local<TypedArray> construct_typed_array(Vm& vm, Handle<Value> constructor, uint64_t length);

void install_typed_array_methods(Vm& vm);

}  // namespace demovm
