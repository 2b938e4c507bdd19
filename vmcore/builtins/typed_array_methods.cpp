// The methods that all typed arrays share.
#include <cmath>
#include <cstring>

#include "builtins/merge_sort.h"
#include "builtins/typed_array_support.h"

namespace demovm {
namespace {

Handle<TypedArray> this_array(Vm& vm, const CallArgs& args) {
  return this_as<TypedArray>(vm, args);
}

Local<Value> species_of(Vm& vm, Handle<TypedArray> array) {
  const auto& own = vm.intrinsics.typed_array_constructors[static_cast<size_t>(array->type)];
  return species_constructor(vm, array, own);
}

std::vector<double> numbers_of(Vm& vm, const TypedArray* array) {
  vm.heap.check_working_memory(array->length * sizeof(double));
  std::vector<double> numbers(array->length);
  for (uint32_t i = 0; i < array->length; ++i) numbers[i] = array->at(i).as_number();
  return numbers;
}

void store_numbers(Vm& vm, TypedArray* array, std::span<const double> numbers) {
  vm.check_write(array->buffer);
  for (uint32_t i = 0; i < numbers.size(); ++i) array->set(i, numbers[i]);
}

Value typed_length(Vm& vm, const CallArgs& args) {
  return Value::number(this_array(vm, args)->length);
}

Value typed_byte_length(Vm& vm, const CallArgs& args) {
  const TypedArray* const array = this_array(vm, args);
  return Value::number(array->length * element_size(array->type));
}

Value typed_tag(Vm& vm, const CallArgs& args) {
  const auto* const array = args.this_value->try_as<TypedArray>();
  return array ? Value(source_atom(vm, typed_array_name(array->type))) : Value::undefined();
}

Value typed_copy_within(Vm& vm, const CallArgs& args) {
  const auto array = this_array(vm, args);
  const uint32_t to = to_relative_index(vm, args[0], array->length, 0);
  const Slice from = to_slice(vm, args[1], args[2], array->length);
  const size_t size = element_size(array->type);
  if (const size_t count = std::min(from.count, array->length - to); count > 0) {
    vm.check_write(array->buffer);
    std::memmove(array->data + to * size, array->data + from.start * size, count * size);
  }
  return array;
}

Value typed_fill(Vm& vm, const CallArgs& args) {
  const auto array = this_array(vm, args);
  const double number = to_number(vm, args[0]);
  const auto [start, count] = to_slice(vm, args[1], args[2], array->length);
  if (count == 0) return array;
  vm.check_write(array->buffer);
  array->set(start, number);
  const size_t size = element_size(array->type);
  std::byte* const first = array->data + start * size;
  for (size_t done = 1; done < count; done *= 2) {
    std::memcpy(first + done * size, first, std::min(done, count - done) * size);
  }
  return array;
}

Value typed_filter(Vm& vm, const CallArgs& args) {
  const auto array = this_array(vm, args);
  const auto test = require_callable(vm, args[0]);
  std::vector<double> kept;
  for (uint32_t i = 0; i < array->length; ++i) {
    const Immediate element = array->at(i);
    if (to_boolean(call(vm, test, args[1], element, Value::number(i), array))) {
      kept.push_back(element.as_number());
    }
  }
  const auto result = construct_typed_array(vm, species_of(vm, array), kept.size());
  store_numbers(vm, result, kept);
  return result;
}

Value typed_map(Vm& vm, const CallArgs& args) {
  const auto array = this_array(vm, args);
  const auto transform = require_callable(vm, args[0]);
  const auto result = construct_typed_array(vm, species_of(vm, array), array->length);
  for (uint32_t i = 0; i < array->length; ++i) {
    store_value(vm, result, i, call(vm, transform, args[1], array->at(i), Value::number(i), array));
  }
  return result;
}

Value typed_reverse(Vm& vm, const CallArgs& args) {
  TypedArray* const array = this_array(vm, args);
  vm.check_write(array->buffer);
  const size_t size = element_size(array->type);
  for (size_t i = 0; i < array->length / 2; ++i) {
    std::byte* const low = array->data + i * size;
    std::swap_ranges(low, low + size, array->data + (array->length - 1 - i) * size);
  }
  return array;
}

Value typed_set(Vm& vm, const CallArgs& args) {
  const auto array = this_array(vm, args);
  const double offset = to_integer(vm, args[1]);
  if (offset < 0) throw_range_error(vm, "offset is out of bounds");
  const auto source = to_object(vm, args[0]);
  const bool is_typed = source->is<TypedArray>();
  const uint64_t length =
      is_typed ? source->as<TypedArray>()->length : length_of_array_like(vm, source);
  if (offset + length > array->length) throw_range_error(vm, "offset is out of bounds");
  if (is_typed) {
    copy_elements(vm, array, offset, source->as<TypedArray>());
  } else {
    copy_array_like(vm, array, offset, source, length);
  }
  return Value::undefined();
}

Value typed_slice(Vm& vm, const CallArgs& args) {
  const auto array = this_array(vm, args);
  const auto [start, count] = to_slice(vm, args[0], args[1], array->length);
  const auto result = construct_typed_array(vm, species_of(vm, array), count);
  vm.check_write(result->buffer);
  if (result->type == array->type && !result->buffer.is_identical(array->buffer)) {
    const size_t size = element_size(array->type);
    std::copy_n(array->data + start * size, count * size, result->data);
  } else {
    for (uint32_t i = 0; i < count; ++i) result->set(i, array->at(start + i).as_number());
  }
  return result;
}

// -0 comes before 0, and NaN last.
bool is_numerically_before(double x, double y) {
  if (x == y) return std::signbit(x) && !std::signbit(y);
  return x < y || (std::isnan(y) && !std::isnan(x));
}

Value typed_sort(Vm& vm, const CallArgs& args) {
  if (!args[0]->is_undefined()) require_callable(vm, args[0]);
  const auto array = this_array(vm, args);
  std::vector<double> numbers = numbers_of(vm, array);
  if (args[0]->is_undefined()) {
    std::ranges::sort(numbers, [&vm](double x, double y) {
      vm.allow_interrupt();
      return is_numerically_before(x, y);
    });
  } else {
    merge_sort(numbers, [&](double x, double y) {
      return to_number(
                 vm, call(vm, args[0], Value::undefined(), Value::number(x), Value::number(y))) < 0;
    });
  }
  store_numbers(vm, array, numbers);
  return array;
}

Value typed_subarray(Vm& vm, const CallArgs& args) {
  const auto array = this_array(vm, args);
  const auto [start, count] = to_slice(vm, args[0], args[1], array->length);
  const auto species = species_of(vm, array);
  const size_t offset = array->byte_offset + start * element_size(array->type);
  const std::array<Value, 3> arguments{array->buffer, Value::number(offset), Value::number(count)};
  return construct_typed_array(vm, species, arguments);
}

// Its data is the method of Array that does the work.
Value call_array_method(Vm& vm, const CallArgs& args) {
  this_array(vm, args);
  return args.callee->data.as<NativeFunction>()->info->entry(vm, args);
}

}  // namespace

void install_typed_array_methods(Vm& vm) {
  Builder prototype(vm, vm.intrinsics.typed_array_prototype);
  for (const char* name :
       {"at", "entries", "every", "find", "findIndex", "findLast", "findLastIndex", "forEach",
        "includes", "indexOf", "join", "keys", "lastIndexOf", "reduce", "reduceRight", "some",
        "toLocaleString", "values"}) {
    const auto original = get(vm, vm.intrinsics.array_prototype, name);
    const uint32_t length = original->as<NativeFunction>()->info->length;
    const auto method = new_native(vm, {name, length, call_array_method, Purity::Pure});
    method->data.set(vm, original);
    prototype.value(name, method);
  }
  prototype.getter("buffer", view_buffer<TypedArray>)
      .getter("byteLength", typed_byte_length)
      .getter("byteOffset", view_byte_offset<TypedArray>)
      .getter("length", typed_length)
      .getter(vm.symbols.to_string_tag, typed_tag)
      .pure("copyWithin", 2, typed_copy_within)
      .pure("fill", 1, typed_fill)
      .pure("filter", 1, typed_filter)
      .pure("map", 1, typed_map)
      .pure("reverse", 0, typed_reverse)
      .pure("set", 1, typed_set)
      .pure("slice", 2, typed_slice)
      .pure("sort", 1, typed_sort)
      .pure("subarray", 2, typed_subarray)
      .value("toString", vm.intrinsics.array_to_string)
      .alias(vm.symbols.iterator, "values");
}

}  // namespace demovm
