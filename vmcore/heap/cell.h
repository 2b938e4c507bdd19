// The header word that every heap cell starts with, and the list of cell kinds.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>

namespace demovm {

// Each kind is also the name of a class, whose visit() describes its fields; see runtime/cells.h.
// The order matters: strings, tables, objects and functions are each a range.
#define DEMOVM_INTERNAL_KINDS(X) \
  X(FlatString)                  \
  X(Rope)                        \
  X(Substring)                   \
  X(Symbol)                      \
  X(Shape)                       \
  X(ValueArray)                  \
  X(HashTable)                   \
  X(WeakTable)                   \
  X(Accessor)                    \
  X(Context)                     \
  X(PromiseReaction)             \
  X(RegExpProgram)               \
  X(Script)                      \
  X(Code)

#define DEMOVM_OBJECT_KINDS(X) \
  X(Object)                    \
  X(Array)                     \
  X(Arguments)                 \
  X(PrimitiveWrapper)          \
  X(TypedArray)                \
  X(ArrayBuffer)               \
  X(DataView)                  \
  X(ErrorObject)               \
  X(Date)                      \
  X(RegExp)                    \
  X(Map)                       \
  X(Set)                       \
  X(WeakMap)                   \
  X(WeakSet)                   \
  X(WeakRef)                   \
  X(Promise)                   \
  X(ArrayIterator)             \
  X(StringIterator)            \
  X(MapIterator)               \
  X(SetIterator)               \
  X(RegExpStringIterator)      \
  X(Generator)                 \
  X(Function)                  \
  X(NativeFunction)            \
  X(BoundFunction)

enum class CellKind : uint8_t {
  Forwarded,  // What a nursery cell leaves behind when it is copied.
#define X(name) name,
  DEMOVM_INTERNAL_KINDS(X) DEMOVM_OBJECT_KINDS(X)
#undef X
};

const char* kind_name(CellKind kind);

// The kinds that a class stands for. Every cell class has one, named `kinds`.
struct KindRange {
  CellKind first;
  CellKind last = first;

  constexpr bool contains(CellKind kind) const { return kind >= first && kind <= last; }
};

inline constexpr size_t word_size = 8;

constexpr size_t round_to_words(size_t bytes) { return (bytes + word_size - 1) & ~(word_size - 1); }

struct Shape;

// The header word:
//
//                 63..16          15..8           7..0
//   an object     its Shape*      size in words   kind
//   other cells   size | 1        0               kind
//
// A size with its low bit set is never a shape's address, so an inline cache can compare the
// shape of any cell without first asking whether it is an object.
//
// A cell never changes size, and is copied as plain bytes: no destructor runs.
class Cell {
 public:
  static constexpr KindRange kinds{CellKind::FlatString, CellKind::BoundFunction};
  static constexpr size_t max_object_size = 255 * word_size;

  CellKind kind() const { return static_cast<CellKind>(header_ & 0xff); }

  size_t size() const {
    const size_t words = (header_ >> 8) & 0xff;
    return words != 0 ? words * word_size : (header_ >> 16) - 1;
  }

  template <typename T>
  bool is() const {
    return T::kinds.contains(kind());
  }
  template <typename T>
  T* as() {
    assert(is<T>());
    return static_cast<T*>(this);
  }
  template <typename T>
  const T* as() const {
    assert(is<T>());
    return static_cast<const T*>(this);
  }
  template <typename T>
  T* try_as() {
    return is<T>() ? static_cast<T*>(this) : nullptr;
  }

  // May be compared for any cell, and followed only for an object.
  Shape* shape() const { return reinterpret_cast<Shape*>(header_ >> 16); }
  // Shapes are never young, so this needs no write barrier.
  void set_shape(const Shape* shape) { set_address(shape); }

  void init_header(CellKind kind, size_t size) {
    header_ = (size | 1) << 16 | static_cast<uint64_t>(kind);
  }
  void init_header(CellKind kind, size_t size, const Shape* shape) {
    assert(size <= max_object_size);
    header_ = (size / word_size) << 8 | static_cast<uint64_t>(kind);
    set_address(shape);
  }

  void forward_to(const Cell* copy) { header_ = reinterpret_cast<uint64_t>(copy) << 16; }
  Cell* forwarding_address() const {
    return kind() == CellKind::Forwarded ? reinterpret_cast<Cell*>(header_ >> 16) : nullptr;
  }

 protected:
  // The variable part of a cell of class T, which follows its fixed fields.
  template <typename Item, typename T>
  static Item* trailing(const T* cell) {
    return reinterpret_cast<Item*>(const_cast<T*>(cell) + 1);
  }

 private:
  void set_address(const void* address) {
    header_ = reinterpret_cast<uint64_t>(address) << 16 | (header_ & 0xffff);
  }

  uint64_t header_;
};

}  // namespace demovm
