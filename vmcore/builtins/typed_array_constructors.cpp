// The constructors of typed arrays.
#include <fmt/format.h>

#include <cstring>

#include "builtins/builtins.h"
#include "builtins/typed_array_support.h"

namespace demovm {

void store_value(Vm& vm, Handle<TypedArray> array, uint32_t index, Handle<Value> value) {
  const double number = to_number(vm, value);
  vm.check_write(array->buffer);
  array->set(index, number);
}

void copy_elements(Vm& vm, TypedArray* target, uint32_t offset, const TypedArray* source) {
  vm.check_write(target->buffer);
  const size_t size = element_size(source->type);
  std::span<const std::byte> bytes(source->data, source->length * size);
  if (bytes.empty()) return;
  if (source->type == target->type) {
    std::memmove(target->data + offset * size, bytes.data(), bytes.size());
    return;
  }
  std::vector<std::byte> copy;
  if (source->buffer.is_identical(target->buffer)) {
    copy.assign(bytes.begin(), bytes.end());
    bytes = copy;
  }
  for (uint32_t i = 0; i < source->length; ++i) {
    target->set(offset + i, load_element(source->type, bytes.data(), i).as_number());
  }
}

void copy_array_like(Vm& vm, Handle<TypedArray> target, uint32_t offset, Handle<Object> source,
                     uint32_t length) {
  for (uint32_t i = 0; i < length; ++i)
    store_value(vm, target, offset + i, get_index(vm, source, i));
}

Local<TypedArray> construct_typed_array(Vm& vm, Handle<Value> constructor,
                                        std::span<const Value> arguments) {
  auto result = construct_with_list(vm, constructor, constructor, arguments);
  if (!result->is<TypedArray>()) throw_type_error(vm, describe(result) + " is not a typed array");
  return std::move(result).as<TypedArray>();
}

Local<TypedArray> construct_typed_array(Vm& vm, Handle<Value> constructor, uint64_t length) {
  auto array = construct_typed_array(vm, constructor, std::array<Value, 1>{Value::number(length)});
  if (array->length < length) throw_type_error(vm, "The constructed typed array is too short");
  return array;
}

namespace {

[[noreturn]] void throw_invalid_length(Vm& vm, uint64_t length) {
  throw_range_error(vm, fmt::format("Invalid typed array length: {}", length));
}

void attach_new_buffer(Vm& vm, Handle<TypedArray> array, uint64_t length) {
  const uint64_t byte_length = length * element_size(array->type);
  if (byte_length > ArrayBuffer::max_byte_length) throw_invalid_length(vm, length);
  const auto buffer = new_array_buffer(vm, vm.intrinsics.array_buffer_prototype, byte_length);
  array->attach(vm, buffer, 0, length);
}

void attach_given_buffer(Vm& vm, Handle<TypedArray> array, const CallArgs& args) {
  const auto buffer = args[0].as<ArrayBuffer>();
  const size_t size = element_size(array->type);
  const auto check_alignment = [&](uint64_t bytes, const char* what) {
    if (bytes % size == 0) return;
    throw_range_error(vm, fmt::format("{} of {} should be a multiple of {}", what,
                                      typed_array_name(array->type), size));
  };
  const uint64_t offset = to_index(vm, args[1]);
  check_alignment(offset, "start offset");
  uint64_t length = to_index(vm, args[2]);
  if (offset > buffer->byte_length) {
    throw_range_error(vm,
                      fmt::format("Start offset {} is outside the bounds of the buffer", offset));
  }
  const uint64_t room = (buffer->byte_length - offset) / size;
  if (args[2]->is_undefined()) {
    check_alignment(buffer->byte_length, "byte length");
    length = room;
  }
  if (length > room) throw_invalid_length(vm, length);
  array->attach(vm, buffer, offset, length);
}

// What an iterable yields, as an array; anything else is taken to be like an array already.
Local<Object> to_array_like(Vm& vm, Handle<Value> source) {
  const auto method = get_method(vm, source, vm.symbols.iterator);
  if (method->is_undefined()) return to_object(vm, source);
  const auto values = new_array(vm);
  iterate(vm, get_iterator(vm, source, method),
          [&](Handle<Value> value) { array_push(vm, values, value); });
  return values;
}

Value construct_with_type(Vm& vm, const CallArgs& args, ElementType type) {
  require_new(vm, args);
  const auto source = args[0];
  const uint64_t wanted_length = source->is_object() ? 0 : to_index(vm, source);
  const auto& prototype = vm.intrinsics.typed_array_prototypes[static_cast<size_t>(type)];
  const auto array = new_instance<TypedArray>(vm, args, prototype);
  array->type = type;

  if (!source->is_object()) {
    attach_new_buffer(vm, array, wanted_length);
  } else if (source->is<ArrayBuffer>()) {
    attach_given_buffer(vm, array, args);
  } else if (source->is<TypedArray>()) {
    attach_new_buffer(vm, array, source->as<TypedArray>()->length);
    copy_elements(vm, array, 0, source->as<TypedArray>());
  } else {
    const auto values = to_array_like(vm, source);
    attach_new_buffer(vm, array, length_of_array_like(vm, values));
    copy_array_like(vm, array, 0, values, array->length);
  }
  return array;
}

Value construct_abstract(Vm& vm, const CallArgs& /*args*/) {
  throw_type_error(vm, "Abstract class TypedArray not directly constructable");
}

Value typed_array_from(Vm& vm, const CallArgs& args) {
  if (!is_constructor(args.this_value)) throw_incompatible_receiver(vm, args);
  const bool maps = !args[1]->is_undefined();
  if (maps) require_callable(vm, args[1]);
  const auto values = to_array_like(vm, args[0]);
  const uint64_t length = length_of_array_like(vm, values);
  const auto array = construct_typed_array(vm, args.this_value, length);
  for (uint32_t i = 0; i < length; ++i) {
    const auto value = get_index(vm, values, i);
    store_value(vm, array, i, maps ? call(vm, args[1], args[2], value, Value::number(i)) : value);
  }
  return array;
}

Value typed_array_of(Vm& vm, const CallArgs& args) {
  const auto array = construct_typed_array(vm, args.this_value, args.size());
  for (uint32_t i = 0; i < args.size(); ++i) store_value(vm, array, i, args[i]);
  return array;
}

template <ElementType type>
Value construct_concrete(Vm& vm, const CallArgs& args) {
  return construct_with_type(vm, args, type);
}

void define_typed_array(Vm& vm, Handle<Object> base, ElementType type, NativeEntry entry) {
  const auto index = static_cast<size_t>(type);
  const auto& prototype = vm.intrinsics.typed_array_prototypes[index];
  const auto constructor =
      define_constructor(vm, {typed_array_name(type), 3, entry, Purity::Pure}, prototype);
  set_prototype(vm, constructor, base);
  vm.intrinsics.typed_array_constructors[index].set(constructor);
  Builder(vm, constructor).constant("BYTES_PER_ELEMENT", Value::number(element_size(type)));
  Builder(vm, prototype).constant("BYTES_PER_ELEMENT", Value::number(element_size(type)));
}

}  // namespace

void install_typed_arrays(Vm& vm) {
  const auto base = new_constructor(vm, {"TypedArray", 0, construct_abstract, Purity::Pure},
                                    vm.intrinsics.typed_array_prototype);
  Builder(vm, base).pure("from", 1, typed_array_from).pure("of", 0, typed_array_of).species();
  install_typed_array_methods(vm);
#define X(name, type) \
  define_typed_array(vm, base, ElementType::name, construct_concrete<ElementType::name>);
  DEMOVM_ELEMENT_TYPES(X)
#undef X
}

}  // namespace demovm
