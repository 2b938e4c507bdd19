#include "runtime/typed_array.h"

#include <cmath>
#include <cstdlib>
#include <cstring>

#include "runtime/conversions.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

// From calloc, so that the pages of a large buffer cost nothing until they are used.
struct BufferStorage final : External {
  std::unique_ptr<std::byte, decltype(&std::free)> bytes{nullptr, &std::free};
};

template <typename T>
Immediate load(const std::byte* data, size_t index) {
  T element;
  std::memcpy(&element, data + index * sizeof(T), sizeof(T));
  return Value::number(element);
}

template <typename T>
void store(std::byte* data, size_t index, double number) {
  const auto element =
      std::is_integral_v<T> ? static_cast<T>(wrap_to_int32(number)) : static_cast<T>(number);
  std::memcpy(data + index * sizeof(T), &element, sizeof(T));
}

}  // namespace

size_t element_size(ElementType type) {
#define X(name, type) sizeof(type),
  static constexpr std::array sizes{DEMOVM_ELEMENT_TYPES(X)};
#undef X
  return sizes[static_cast<size_t>(type)];
}

const char* typed_array_name(ElementType type) {
#define X(name, type) #name "Array",
  static constexpr std::array names{DEMOVM_ELEMENT_TYPES(X)};
#undef X
  return names[static_cast<size_t>(type)];
}

Immediate load_element(ElementType type, const std::byte* data, size_t index) {
  switch (type) {
#define X(name, type) \
  case ElementType::name: return load<type>(data, index);
    DEMOVM_ELEMENT_TYPES(X)  // NOLINT(bugprone-branch-clone): two of the types are uint8_t.
#undef X
  }
  __builtin_unreachable();
}

void store_element(ElementType type, std::byte* data, size_t index, double number) {
  if (type == ElementType::Uint8Clamped)
    number = number > 0 ? std::nearbyint(std::min(number, 255.0)) : 0;
  switch (type) {
#define X(name, type) \
  case ElementType::name: return store<type>(data, index, number);
    DEMOVM_ELEMENT_TYPES(X)  // NOLINT(bugprone-branch-clone): two of the types are uint8_t.
#undef X
  }
}

Local<ArrayBuffer> new_array_buffer(Vm& vm, Handle<Object> prototype, uint64_t byte_length) {
  auto storage = std::make_unique<BufferStorage>();
  if (byte_length <= ArrayBuffer::max_byte_length) {
    storage->bytes.reset(static_cast<std::byte*>(std::calloc(std::max<size_t>(byte_length, 1), 1)));
  }
  if (storage->bytes == nullptr) throw_range_error(vm, "Array buffer allocation failed");

  auto buffer = new_object<ArrayBuffer>(vm, prototype);
  buffer->data = storage->bytes.get();
  buffer->byte_length = byte_length;
  buffer->storage = vm.heap.adopt(buffer, std::move(storage), byte_length);
  return buffer;
}

}  // namespace demovm
