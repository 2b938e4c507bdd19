// Shapes: an object's prototype, and where each of its named properties is kept.
#pragma once

#include <array>

#include "runtime/storage.h"

namespace demovm {

class Vm;
struct Object;
struct String;
using Attributes = uint8_t;

namespace attribute {
inline constexpr Attributes none = 0;
inline constexpr Attributes writable = 1;
inline constexpr Attributes enumerable = 2;
inline constexpr Attributes configurable = 4;
inline constexpr Attributes accessor = 8;  // The slot holds an Accessor. Never with `writable`.
inline constexpr Attributes all = writable | enumerable | configurable;
inline constexpr Attributes hidden = writable | configurable;  // As methods are.
}  // namespace attribute

// Where a property's value is: at a byte offset in the object, or in its overflow storage.
class Slot {
 public:
  Slot() = default;  // No slot.
  static Slot in_object(size_t offset) { return Slot(offset); }
  static Slot in_overflow(size_t offset) { return Slot(offset | 1); }

  explicit operator bool() const { return bits_ != 0; }
  bool is_inline() const { return (bits_ & 1) == 0; }
  uint32_t offset() const { return bits_ & ~1U; }

 private:
  explicit Slot(uint32_t bits) : bits_(bits) {}
  uint32_t bits_ = 0;
};

struct PropertyInfo {
  Slot slot;
  Attributes attributes = attribute::none;

  explicit operator bool() const { return static_cast<bool>(slot); }
};

// A shared shape is its parent plus one property. A dictionary shape belongs to one object, whose
// overflow storage is a HashTable of its properties. Shapes are never young.
struct Shape : Cell {
  static constexpr KindRange kinds{CellKind::Shape};
  static constexpr uint32_t max_shared_properties = 128;
  static constexpr uint32_t max_inline_slots = 64;

  Field<Object> prototype;
  Field<Shape> parent;
  Field<PropertyKey> key;
  Field<Object> constructor;          // The function whose `new` made these objects, if any.
  Field<String> constructor_name;     // Its name in the source, which outlasts it.
  Field<ValueArray> enumerable_keys;  // A cache, for shared shapes.
  PropertyInfo property;
  uint32_t hash = 0;
  uint16_t object_size = 0;
  uint8_t inline_capacity = 0;
  uint8_t property_count = 0;
  CellKind object_kind = CellKind::Object;

  // On a constructor's first shape: what its early instances turned out to need. Its `property`
  // is the constructor's own `prototype`.
  uint8_t wanted_capacity = 0;
  uint8_t instances_to_watch = 0;

  bool is_dictionary : 1 = false;
  bool is_extensible : 1 = true;
  bool is_prototype : 1 = false;  // Of some object or constructor. Always a dictionary.
  bool is_lazy : 1 = false;       // A function without its length, name and prototype as yet.
  bool is_cached : 1 = false;     // A dictionary whose slots an inline cache may know.
  bool is_watched : 1 = false;    // A prototype that an inline cache has looked through.

  bool was_constructed() const { return !constructor_name.is_hole(); }
  // A plain object that serves as a prototype is no instance of the class that it inherits from.
  bool is_mere_prototype() const {
    return is_prototype && object_kind == CellKind::Object && !was_constructed();
  }

  void visit(auto& v) {
    v.field("prototype", prototype);
    v.field("parent", parent);
    v.field("key", key);
    v.weak("constructor", constructor);
    v.field("constructor_name", constructor_name);
    v.field("enumerable_keys", enumerable_keys);
  }
};

// Remembers recent searches of shared shapes, misses too. Cleared when shapes or keys move.
class ShapeLookupCache {
 public:
  PropertyInfo find(const Shape* shape, PropertyKey key) {
    const uint64_t mixed = reinterpret_cast<uint64_t>(shape) * 5 ^ key.bits();
    Entry& entry = entries_[mixed / word_size % entries_.size()];
    if (entry.shape != shape || !entry.key.is_identical(key))
      entry = {shape, key, search(shape, key)};
    return entry.info;
  }
  void clear() { entries_.fill({}); }

  static PropertyInfo search(const Shape* shape, PropertyKey key);

 private:
  struct Entry {
    const Shape* shape = nullptr;
    PropertyKey key;
    PropertyInfo info;
  };
  std::array<Entry, 1024> entries_;
};

// The shape without properties for objects of a kind. `prototype` is an object or null.
Local<Shape> empty_shape(Vm& vm, Handle<Value> prototype, CellKind kind, uint32_t inline_slots);
// The same, but shared with no earlier object.
Local<Shape> new_empty_shape(Vm& vm, Handle<Value> prototype, CellKind kind, uint32_t inline_slots);
// `shape` is shared and has fewer than max_shared_properties. `key` is new, and not an index.
Local<Shape> extend_shape(Vm& vm, Handle<Shape> shape, Handle<PropertyKey> key,
                          Attributes attributes);
// A dictionary shape with the same prototype and flags, which no cache knows.
Local<Shape> new_dictionary_shape(Vm& vm, Handle<Shape> like);

}  // namespace demovm
