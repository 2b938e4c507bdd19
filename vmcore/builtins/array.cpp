// The Array constructor, and the methods that build a new array from an old one.
#include "builtins/array_like.h"
#include "builtins/builtins.h"

namespace demovm {
namespace {

Value construct_array(Vm& vm, const CallArgs& args) {
  const bool is_subclass = args.is_construct() && !args.new_target->is_identical(args.callee);
  const auto prototype =
      is_subclass ? prototype_from_constructor(vm, args.new_target, vm.intrinsics.array_prototype)
                  : Local(vm, vm.intrinsics.array_prototype);
  const bool is_length = args.size() == 1 && args[0]->is_number();
  if (is_length && to_uint32(vm, args[0]) != args[0]->as_number())
    throw_range_error(vm, "Invalid array length");
  const auto array =
      is_length ? new_array(vm, to_uint32(vm, args[0])) : new_array_from(vm, args.values);
  if (is_subclass) set_prototype(vm, array, prototype);
  return array;
}

Value is_array(Vm&, const CallArgs& args) { return Value::boolean(args[0]->is<Array>()); }

// What Array.from and Array.of fill in, when they know the length.
Local<Object> new_result(Vm& vm, Handle<Value> constructor, uint64_t length) {
  if (!is_constructor(constructor)) return new_checked_array(vm, length);
  return construct(vm, constructor, index_value(length));
}

Value array_from(Vm& vm, const CallArgs& args) {
  const bool is_mapped = !args[1]->is_undefined();
  if (is_mapped) require_callable(vm, args[1]);
  Local<Object> result(vm);
  uint64_t count = 0;
  const auto append = [&](Handle<Value> item) {
    define_element(
        vm, result, count,
        is_mapped ? call(vm, args[1], args[2], item, index_value(count)) : Local(vm, item));
    ++count;
  };

  if (const auto method = get_method(vm, args[0], vm.symbols.iterator); !method->is_undefined()) {
    result = is_constructor(args.this_value) ? construct(vm, args.this_value)
                                             : Local<Object>(new_array(vm));
    iterate(vm, get_iterator(vm, args[0], method), append);
  } else {
    const ArrayLike source(vm, to_object(vm, args[0]));
    result = new_result(vm, args.this_value, source.length);
    while (count < source.length) append(source.get(count));
  }
  set_length(vm, result, count);
  return result;
}

Value array_of(Vm& vm, const CallArgs& args) {
  const auto result = new_result(vm, args.this_value, args.size());
  for (size_t i = 0; i < args.size(); ++i) define_element(vm, result, i, args[i]);
  set_length(vm, result, args.size());
  return result;
}

bool is_spreadable(Vm& vm, Handle<Value> value) {
  if (!value->is_object()) return false;
  const auto flag = get(vm, value, vm.symbols.is_concat_spreadable);
  return flag->is_undefined() ? value->is<Array>() : to_boolean(flag);
}

Value array_concat(Vm& vm, const CallArgs& args) {
  const auto object = to_object(vm, args.this_value);
  const auto result = new_species_array(vm, object, 0);
  uint64_t length = 0;
  for (size_t i = 0; i <= args.size(); ++i) {
    const Handle<Value> item = i == 0 ? Handle<Value>(object) : args[i - 1];
    if (is_spreadable(vm, item)) {
      const ArrayLike source(vm, item.as<Object>());
      check_array_like_length(vm, length + source.length);
      define_elements(vm, result, length, source, 0, source.length);
      length += source.length;
    } else {
      check_array_like_length(vm, length + 1);
      define_element(vm, result, length++, item);
    }
  }
  set_length(vm, result, length);
  return result;
}

Value array_slice(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  const uint64_t start = to_relative_index(vm, args[0], self.length, 0);
  const uint64_t end = std::max(start, to_relative_index(vm, args[1], self.length, self.length));
  const auto result = new_species_array(vm, self.object, end - start);
  define_elements(vm, result, 0, self, start, end - start);
  set_length(vm, result, end - start);
  return result;
}

Value array_map(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  require_callable(vm, args[0]);
  const auto result = new_species_array(vm, self.object, self.length);
  self.for_each([&](uint64_t index, Handle<Value> item) {
    define_element(vm, result, index, self.call_back(args, item, index));
  });
  return result;
}

Value array_filter(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  require_callable(vm, args[0]);
  const auto result = new_species_array(vm, self.object, 0);
  uint64_t count = 0;
  self.for_each([&](uint64_t index, Handle<Value> item) {
    if (to_boolean(self.call_back(args, item, index))) define_element(vm, result, count++, item);
  });
  return result;
}

// Appends an item, or down to `depth` the items of an array.
void append_flat(Vm& vm, Handle<Object> result, uint64_t& count, Handle<Value> item, double depth) {
  if (depth < 1 || !item->is<Array>()) return define_element(vm, result, count++, item);
  vm.check_native_stack();
  ArrayLike(vm, item.as<Object>()).for_each([&](uint64_t, Handle<Value> inner) {
    append_flat(vm, result, count, inner, depth - 1);
  });
}

Value array_flat(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  const double depth = args[0]->is_undefined() ? 1 : to_integer(vm, args[0]);
  const auto result = new_species_array(vm, self.object, 0);
  uint64_t count = 0;
  self.for_each([&](uint64_t, Handle<Value> item) { append_flat(vm, result, count, item, depth); });
  return result;
}

Value array_flat_map(Vm& vm, const CallArgs& args) {
  const ArrayLike self(vm, args);
  require_callable(vm, args[0]);
  const auto result = new_species_array(vm, self.object, 0);
  uint64_t count = 0;
  self.for_each([&](uint64_t index, Handle<Value> item) {
    append_flat(vm, result, count, self.call_back(args, item, index), 1);
  });
  return result;
}

Local<Object> new_unscopables(Vm& vm) {
  auto names = new_object(vm, Value::null());
  for (const char* name : {"at", "copyWithin", "entries", "fill", "find", "findIndex", "findLast",
                           "findLastIndex", "flat", "flatMap", "includes", "keys", "values"}) {
    put_own(vm, names, name, Value::boolean(true));
  }
  return names;
}

}  // namespace

void install_array(Vm& vm) {
  const auto constructor = define_constructor(vm, {"Array", 1, construct_array, Purity::Pure},
                                              vm.intrinsics.array_prototype);
  vm.intrinsics.array_constructor.set(constructor);
  Builder(vm, constructor)
      .pure("isArray", 1, is_array)
      .pure("from", 1, array_from)
      .pure("of", 0, array_of)
      .species();
  Builder(vm, vm.intrinsics.array_prototype)
      .pure("concat", 1, array_concat)
      .pure("filter", 1, array_filter)
      .pure("flat", 0, array_flat)
      .pure("flatMap", 1, array_flat_map)
      .pure("map", 1, array_map)
      .pure("slice", 2, array_slice)
      .value(vm.symbols.unscopables, new_unscopables(vm), attribute::configurable);
  install_array_readers(vm);
  install_array_mutators(vm);
}

}  // namespace demovm
