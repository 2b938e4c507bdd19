// ArrayBuffer and DataView.
#include <bit>

#include "builtins/builtins.h"
#include "builtins/typed_array_support.h"

namespace demovm {
namespace {

Value construct_array_buffer(Vm& vm, const CallArgs& args) {
  require_new(vm, args);
  const uint64_t length = to_index(vm, args[0]);
  const auto& fallback = vm.intrinsics.array_buffer_prototype;
  return new_array_buffer(vm, prototype_from_constructor(vm, args.new_target, fallback), length);
}

Value array_buffer_is_view(Vm& /*vm*/, const CallArgs& args) {
  return Value::boolean(args[0]->is<TypedArray>() || args[0]->is<DataView>());
}

Value array_buffer_byte_length(Vm& vm, const CallArgs& args) {
  return Value::number(this_as<ArrayBuffer>(vm, args)->byte_length);
}

Value array_buffer_slice(Vm& vm, const CallArgs& args) {
  const auto buffer = this_as<ArrayBuffer>(vm, args);
  const auto [start, count] = to_slice(vm, args[0], args[1], buffer->byte_length);
  const auto species = species_constructor(vm, buffer, vm.intrinsics.array_buffer_constructor);
  const auto result = construct(vm, species, Value::number(count));
  const auto* const copy = result->try_as<ArrayBuffer>();
  if (copy == nullptr || copy == buffer.get() || copy->byte_length < count) {
    throw_type_error(vm,
                     "The species constructor must make a new ArrayBuffer that is large enough");
  }
  vm.check_write(copy);
  std::copy_n(buffer->data + start, count, copy->data);
  return result;
}

Value construct_data_view(Vm& vm, const CallArgs& args) {
  require_new(vm, args);
  if (!args[0]->is<ArrayBuffer>()) {
    throw_type_error(vm, "First argument to DataView constructor must be an ArrayBuffer");
  }
  const auto buffer = args[0].as<ArrayBuffer>();
  const uint64_t offset = to_index(vm, args[1]);
  if (offset > buffer->byte_length) {
    throw_range_error(vm, "Start offset is outside the bounds of the buffer");
  }
  const uint64_t room = buffer->byte_length - offset;
  const uint64_t length = args[2]->is_undefined() ? room : to_index(vm, args[2]);
  if (length > room) throw_range_error(vm, "Invalid DataView length " + std::to_string(length));
  const auto view = new_instance<DataView>(vm, args, vm.intrinsics.data_view_prototype);
  view->attach(vm, buffer, offset, length);
  return view;
}

Value data_view_byte_length(Vm& vm, const CallArgs& args) {
  return Value::number(this_as<DataView>(vm, args)->length);
}

std::span<std::byte> bytes_at(Vm& vm, const DataView* view, uint64_t offset, ElementType type) {
  if (offset + element_size(type) > view->length) {
    throw_range_error(vm, "Offset is outside the bounds of the DataView");
  }
  return {view->data + offset, element_size(type)};
}

void swap_unless_native(std::span<std::byte> bytes, Value is_little_endian) {
  if (to_boolean(is_little_endian) != (std::endian::native == std::endian::little)) {
    std::ranges::reverse(bytes);
  }
}

template <ElementType type>
Value data_view_get(Vm& vm, const CallArgs& args) {
  const auto view = this_as<DataView>(vm, args);
  const uint64_t offset = to_index(vm, args[0]);
  std::array<std::byte, sizeof(double)> copy;
  const auto end = std::ranges::copy(bytes_at(vm, view, offset, type), copy.begin()).out;
  swap_unless_native({copy.begin(), end}, args[1]);
  return load_element(type, copy.data());
}

template <ElementType type>
Value data_view_set(Vm& vm, const CallArgs& args) {
  const auto view = this_as<DataView>(vm, args);
  const uint64_t offset = to_index(vm, args[0]);
  const double number = to_number(vm, args[1]);
  const auto bytes = bytes_at(vm, view, offset, type);
  vm.check_write(view->buffer);
  store_element(type, bytes.data(), 0, number);
  swap_unless_native(bytes, args[2]);
  return Value::undefined();
}

template <ElementType type>
void define_accessors(Builder& prototype, const std::string& name) {
  if (type == ElementType::Uint8Clamped) return;
  prototype.pure("get" + name, 1, data_view_get<type>).pure("set" + name, 2, data_view_set<type>);
}

}  // namespace

void install_array_buffer(Vm& vm) {
  const auto& buffer_prototype = vm.intrinsics.array_buffer_prototype;
  const auto constructor = define_constructor(
      vm, {"ArrayBuffer", 1, construct_array_buffer, Purity::Pure}, buffer_prototype);
  vm.intrinsics.array_buffer_constructor.set(constructor);
  Builder(vm, constructor).pure("isView", 1, array_buffer_is_view).species();
  Builder(vm, buffer_prototype)
      .getter("byteLength", array_buffer_byte_length)
      .pure("slice", 2, array_buffer_slice)
      .tag("ArrayBuffer");

  Builder view_prototype(vm, vm.intrinsics.data_view_prototype);
  define_constructor(vm, {"DataView", 1, construct_data_view, Purity::Pure},
                     view_prototype.target());
  view_prototype.getter("buffer", view_buffer<DataView>)
      .getter("byteLength", data_view_byte_length)
      .getter("byteOffset", view_byte_offset<DataView>)
      .tag("DataView");
#define X(name, type) define_accessors<ElementType::name>(view_prototype, #name);
  DEMOVM_ELEMENT_TYPES(X)
#undef X
}

}  // namespace demovm
