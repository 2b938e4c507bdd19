// The methods of Array.prototype that change the array.
#include <utility>

#include "builtins/array_like.h"
#include "runtime/elements.h"

namespace demovm {
namespace {

// Turns `removed` places from `start` on into `added` places, by moving what follows them.
void resize_range(Vm& vm, const ArrayLike& self, uint64_t start, uint64_t removed, uint64_t added) {
  // A short queue is better off moving its elements than using up its storage.
  constexpr uint64_t cheap_to_move = 16;
  const uint64_t following = self.length - start - removed;
  const uint64_t length = self.length - removed + added;
  if (start == 0 && following > cheap_to_move && length <= max_dense_length && self.dense()) {
    return resize_array_front(vm, self.object.as<Array>(), length);
  }
  self.move(start + removed, start + added, following);
  // Setting a dense array's length deletes these anyway.
  if (self.dense() != nullptr) return;
  for (uint64_t end = self.length; end > length; --end) self.put(end - 1, Value::hole());
}

// Replaces `removed` elements from `start` on with `items`, which are rooted. Returns the length.
uint64_t replace_range(Vm& vm, const ArrayLike& self, uint64_t start, uint64_t removed,
                       std::span<const Value> items) {
  const uint64_t length = self.length - removed + items.size();
  check_array_like_length(vm, length);
  if (items.size() != removed) resize_range(vm, self, start, removed, items.size());
  for (size_t i = 0; i < items.size(); ++i) self.put(start + i, Handle<>::from_root(&items[i]));
  self.set_length(length);
  return length;
}

Value array_push_items(Vm& vm, const CallArgs& args) {
  Array* const array = as_dense_array(vm, args.this_value);
  if (array != nullptr && args.size() == 1) [[likely]] {
    array_push(vm, args.this_value.as<Array>(), args[0]);
    return Value::number(args.this_value->as<Array>()->length);
  }
  const ArrayLike self(vm, args);
  return index_value(replace_range(vm, self, self.length, 0, args.values));
}

Value array_unshift(Vm& vm, const CallArgs& args) {
  return index_value(replace_range(vm, ArrayLike(vm, args), 0, 0, args.values));
}

Value take(Vm& vm, const ArrayLike& self, uint64_t index) {
  if (self.length == 0) {
    self.set_length(0);
    return Value::undefined();
  }
  const auto item = self.get(index);
  replace_range(vm, self, index, 1, {});
  return item;
}

Value array_pop(Vm& vm, const CallArgs& args) {
  Array* const array = as_dense_array(vm, args.this_value);
  if (array != nullptr && array->length != 0 && !is_oversized(array, array->length - 1))
      [[likely]] {
    const Value item = std::exchange(array->data()[--array->length], Value());
    return item.is_hole() ? Value::undefined() : item;
  }
  const ArrayLike self(vm, args);
  return take(vm, self, self.length - 1);
}

Value array_shift(Vm& vm, const CallArgs& args) { return take(vm, ArrayLike(vm, args), 0); }

Value array_splice(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  const uint64_t start = to_relative_index(vm, args[0], self.length, 0);
  const uint64_t rest = self.length - start;
  const uint64_t count = args.size() == 1 ? rest : std::min(to_length(vm, args[1]), rest);
  check_array_like_length(vm, self.length - count + args.from(2).size());

  const auto removed = new_species_array(vm, self.object, count);
  define_elements(vm, removed, 0, self, start, count);
  set_length(vm, removed, count);
  replace_range(vm, self, start, count, args.from(2));
  return removed;
}

Value array_copy_within(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  const uint64_t to = to_relative_index(vm, args[0], self.length, 0);
  const uint64_t from = to_relative_index(vm, args[1], self.length, 0);
  const uint64_t end = std::max(from, to_relative_index(vm, args[2], self.length, self.length));
  self.move(from, to, std::min(end - from, self.length - to));
  return self.object;
}

Value array_fill(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  const uint64_t start = to_relative_index(vm, args[1], self.length, 0);
  const uint64_t end = to_relative_index(vm, args[2], self.length, self.length);
  if (const Array* const array = self.dense()) {
    for (uint64_t i = start; i < end; ++i) vm.heap.write(array->data()[i], args[0]);
  } else {
    for (uint64_t i = start; i < end; ++i) self.put(i, args[0]);
  }
  return self.object;
}

Value array_reverse(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  for (uint64_t lower = 0; lower < self.length / 2; ++lower) {
    const uint64_t upper = self.length - 1 - lower;
    const auto first = self.find(lower);
    const auto second = self.find(upper);
    if (first->is_hole() && second->is_hole()) continue;
    self.put(lower, second);
    self.put(upper, first);
  }
  return self.object;
}

}  // namespace

void install_array_mutators(Vm& vm) {
  Builder(vm, vm.intrinsics.array_prototype)
      .pure("copyWithin", 2, array_copy_within)
      .pure("fill", 1, array_fill)
      .pure("pop", 0, array_pop)
      .pure("push", 1, array_push_items)
      .pure("reverse", 0, array_reverse)
      .pure("shift", 0, array_shift)
      .pure("sort", 1, array_sort)
      .pure("splice", 2, array_splice)
      .pure("unshift", 1, array_unshift);
}

}  // namespace demovm
