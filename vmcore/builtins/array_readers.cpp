// The methods of Array.prototype that search, fold, print or iterate.
#include <cmath>

#include "builtins/array_like.h"
#include "builtins/object.h"
#include "runtime/scope_exit.h"

namespace demovm {
namespace {

enum class Direction : uint8_t { Forwards, Backwards };

uint64_t nth(Direction direction, uint64_t step, uint64_t length) {
  return direction == Direction::Forwards ? step : length - 1 - step;
}

Value array_at(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  const auto length = static_cast<double>(self.length);
  double index = to_integer(vm, args[0]);
  if (index < 0) index += length;
  return index >= 0 && index < length ? *self.get(static_cast<uint64_t>(index))
                                      : Value::undefined();
}

Value array_for_each(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  require_callable(vm, args[0]);
  self.for_each([&](uint64_t index, Handle<Value> item) { self.call_back(args, item, index); });
  return Value::undefined();
}

// `some` stops at true, and `every` at false.
template <bool decisive>
Value array_test(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  require_callable(vm, args[0]);
  for (uint64_t i = 0; i < self.length; ++i) {
    const auto item = self.find(i);
    if (!item->is_hole() && to_boolean(self.call_back(args, item, i)) == decisive)
      return Value::boolean(decisive);
  }
  return Value::boolean(!decisive);
}

template <Direction direction, IterationKind yields>
Value array_find(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  require_callable(vm, args[0]);
  for (uint64_t step = 0; step < self.length; ++step) {
    const uint64_t index = nth(direction, step, self.length);
    const auto item = self.get(index);
    if (to_boolean(self.call_back(args, item, index))) {
      return yields == IterationKind::Keys ? index_value(index) : *item;
    }
  }
  return yields == IterationKind::Keys ? Value::int32(-1) : Value::undefined();
}

// The first of `count` places, from `start` on, that holds something strictly equal; or -1.
Value search(Vm& vm, const ArrayLike& self, Handle<Value> wanted, uint64_t start, uint64_t count,
             Direction direction) {
  const int64_t stride = direction == Direction::Forwards ? 1 : -1;
  if (const Array* const array = self.dense();
      array != nullptr && count > 0 && !wanted->is_string()) {
    const Value raw = wanted;
    const Value* const items = array->data();
    for (uint64_t i = start; count > 0; --count, i += stride) {
      const bool is_equal = raw.is_number()
                                ? items[i].is_number() && items[i].as_number() == raw.as_number()
                                : items[i].is_identical(raw);
      if (is_equal) return index_value(i);
    }
  }
  for (uint64_t i = start; count > 0; --count, i += stride) {
    if (strict_equals(vm, wanted, self.find(i))) return index_value(i);
  }
  return Value::int32(-1);
}

Value array_index_of(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  if (self.length == 0) return Value::int32(-1);
  const uint64_t start = to_relative_index(vm, args[1], self.length, 0);
  return search(vm, self, args[0], start, self.length - start, Direction::Forwards);
}

Value array_last_index_of(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  if (self.length == 0) return Value::int32(-1);
  const auto last = static_cast<double>(self.length - 1);
  const double from = args.size() > 1 ? to_integer(vm, args[1]) : last;
  if (from < -last - 1) return Value::int32(-1);
  const auto start = static_cast<uint64_t>(from < 0 ? last + 1 + from : std::min(from, last));
  return search(vm, self, args[0], start, start + 1, Direction::Backwards);
}

Value array_includes(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  if (self.length == 0) return Value::boolean(false);
  const uint64_t start = to_relative_index(vm, args[1], self.length, 0);
  // Only for undefined and NaN does this differ from indexOf.
  if (!args[0]->is_undefined() && !(args[0]->is_number() && std::isnan(args[0]->as_number()))) {
    return Value::boolean(
        search(vm, self, args[0], start, self.length - start, Direction::Forwards).as_number() >=
        0);
  }
  for (uint64_t i = start; i < self.length; ++i) {
    if (same_value_zero(vm, args[0], self.get(i))) return Value::boolean(true);
  }
  return Value::boolean(false);
}

template <Direction direction>
Value array_reduce(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  const auto reducer = require_callable(vm, args[0]);
  Local total(vm, args.size() > 1 ? *args[1] : Value::hole());
  for (uint64_t step = 0; step < self.length; ++step) {
    const uint64_t index = nth(direction, step, self.length);
    const auto item = self.find(index);
    if (item->is_hole()) continue;
    total = total->is_hole() ? item
                             : call(vm, reducer, Value::undefined(), total, item,
                                    index_value(index), self.object);
  }
  if (total->is_hole()) throw_type_error(vm, "Reduce of empty array with no initial value");
  return total;
}

Value join(Vm& vm, const ArrayLike& self, Handle<String> separator, bool is_localized) {
  vm.check_native_stack();
  // An array that contains itself prints as nothing the second time, as in every browser.
  if (vm.arrays_being_joined.contains(self.object)) return vm.names.empty;
  vm.arrays_being_joined.push_back(self.object);
  const ScopeExit leave([&vm] { vm.arrays_being_joined.pop_back(); });

  StringBuilder text(vm);
  for (uint64_t i = 0; i < self.length; ++i) {
    if (i > 0) text.append(separator->view());
    auto item = self.get(i);
    if (item->is_nullish()) continue;
    if (is_localized) item = call(vm, get(vm, item, vm.names.to_locale_string), item);
    text.append(to_string_or_rope(vm, item));
  }
  return text.build();
}

Value array_join(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  return join(vm, self,
              args[0]->is_undefined() ? single_unit_string(vm, ',') : to_string(vm, args[0]),
              false);
}

Value array_to_locale_string(Vm& vm, const CallArgs& args) {
  return join(vm, ArrayLike(vm, args), single_unit_string(vm, ','), true);
}

Value array_to_string(Vm& vm, const CallArgs& args) {
  const auto object = to_object(vm, args.this_value);
  const auto method = get(vm, object, vm.names.join);
  return method->is_callable() ? *call(vm, method, object) : object_to_string(vm, args);
}

template <IterationKind yields>
Value array_iterator(Vm& vm, const CallArgs& args) {
  return new_array_iterator(vm, to_object(vm, args.this_value), yields);
}

}  // namespace

void install_array_readers(Vm& vm) {
  using enum Direction;
  using enum IterationKind;
  Builder(vm, vm.intrinsics.array_prototype)
      .pure("at", 1, array_at)
      .pure("entries", 0, array_iterator<Entries>)
      .pure("every", 1, array_test<false>)
      .pure("find", 1, array_find<Forwards, Values>)
      .pure("findIndex", 1, array_find<Forwards, Keys>)
      .pure("findLast", 1, array_find<Backwards, Values>)
      .pure("findLastIndex", 1, array_find<Backwards, Keys>)
      .pure("forEach", 1, array_for_each)
      .pure("includes", 1, array_includes)
      .pure("indexOf", 1, array_index_of)
      .pure("join", 1, array_join)
      .pure("keys", 0, array_iterator<Keys>)
      .pure("lastIndexOf", 1, array_last_index_of)
      .pure("reduce", 1, array_reduce<Forwards>)
      .pure("reduceRight", 1, array_reduce<Backwards>)
      .pure("some", 1, array_test<true>)
      .pure("toLocaleString", 0, array_to_locale_string)
      .pure("toString", 0, array_to_string)
      .keep("toString", vm.intrinsics.array_to_string)
      .pure("values", 0, array_iterator<Values>)
      .keep("values", vm.intrinsics.array_values)
      .alias(vm.symbols.iterator, "values");
}

}  // namespace demovm
