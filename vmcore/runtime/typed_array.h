// Array buffers and the views of them. A buffer never moves, resizes or detaches.
#pragma once

#include "runtime/object.h"

namespace demovm {

// X(name, C++ type)
#define DEMOVM_ELEMENT_TYPES(X) \
  X(Int8, int8_t)               \
  X(Uint8, uint8_t)             \
  X(Uint8Clamped, uint8_t)      \
  X(Int16, int16_t)             \
  X(Uint16, uint16_t)           \
  X(Int32, int32_t)             \
  X(Uint32, uint32_t)           \
  X(Float32, float)             \
  X(Float64, double)

enum class ElementType : uint8_t {
#define X(name, type) name,
  DEMOVM_ELEMENT_TYPES(X)
#undef X
};
inline constexpr size_t element_type_count = static_cast<size_t>(ElementType::Float64) + 1;

size_t element_size(ElementType type);
// Such as "Int8Array".
const char* typed_array_name(ElementType type);

// In the machine's byte order, at any alignment. Storing converts as the specification says.
Immediate load_element(ElementType type, const std::byte* data, size_t index = 0);
void store_element(ElementType type, std::byte* data, size_t index, double number);

struct ArrayBuffer : Object {
  static constexpr KindRange kinds{CellKind::ArrayBuffer};
  static constexpr size_t max_byte_length = INT32_MAX;

  External* storage = nullptr;
  std::byte* data = nullptr;
  size_t byte_length = 0;

  void visit(auto& v) { v.external("backing_store", storage); }
};

// Zero-filled. Throws a RangeError if it is too large.
Local<ArrayBuffer> new_array_buffer(Vm& vm, Handle<Object> prototype, uint64_t byte_length);

struct BufferView : Object {
  Field<ArrayBuffer> buffer;
  std::byte* data = nullptr;  // buffer->data + byte_offset
  uint32_t byte_offset = 0;
  uint32_t length = 0;  // In elements; for a DataView, in bytes.

  void attach(Heap& heap, ArrayBuffer* to, uint32_t offset, uint32_t count) {
    buffer.set(heap, to);
    data = to->data + offset;
    byte_offset = offset;
    length = count;
  }

  void visit(auto& v) { v.field("buffer", buffer); }
};

struct TypedArray : BufferView {
  static constexpr KindRange kinds{CellKind::TypedArray};

  ElementType type = ElementType::Uint8;

  // For indices below `length`.
  Immediate at(uint32_t index) const { return load_element(type, data, index); }
  void set(uint32_t index, double number) { store_element(type, data, index, number); }
};

struct DataView : BufferView {
  static constexpr KindRange kinds{CellKind::DataView};
};

}  // namespace demovm
