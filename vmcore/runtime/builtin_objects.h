// The layouts of the library's objects: dates, regular expressions, collections and iterators.
#pragma once

#include "runtime/object.h"

namespace demovm {

struct Date : Object {
  static constexpr KindRange kinds{CellKind::Date};

  double time = 0;  // Milliseconds since the epoch, or NaN.
};

// What all regular expressions with the same text share.
struct RegExpProgram : Cell {
  static constexpr KindRange kinds{CellKind::RegExpProgram};

  Field<String> source;  // Both flat.
  Field<String> flags;
  External* code = nullptr;  // A regexp::Program.

  void visit(auto& v) {
    v.field("source", source);
    v.field("flags", flags);
    v.external("code", code);
  }
};

// lastIndex is an ordinary own property.
struct RegExp : Object {
  static constexpr KindRange kinds{CellKind::RegExp};

  Field<RegExpProgram> program;

  void visit(auto& v) { v.field("program", program); }
};

// A set's entries have no values.
struct KeyedCollection : Object {
  static constexpr KindRange kinds{CellKind::Map, CellKind::WeakSet};

  Field<HashTable> table;  // A WeakTable in the weak two. Never null.

  void visit(auto& v) { v.field("table", table); }
};

struct Map : KeyedCollection {
  static constexpr KindRange kinds{CellKind::Map};
};

struct Set : KeyedCollection {
  static constexpr KindRange kinds{CellKind::Set};
};

struct WeakMap : KeyedCollection {
  static constexpr KindRange kinds{CellKind::WeakMap};
};

struct WeakSet : KeyedCollection {
  static constexpr KindRange kinds{CellKind::WeakSet};
};

struct WeakRef : Object {
  static constexpr KindRange kinds{CellKind::WeakRef};

  Field<> target;  // The hole once it has died.
  uint64_t kept_in_job = 0;

  void visit(auto& v) { v.weak("target", target); }
};

enum class IterationKind : uint8_t { Keys, Values, Entries };

// Over any array-like object, typed arrays too.
struct ArrayIterator : Object {
  static constexpr KindRange kinds{CellKind::ArrayIterator};

  Field<Object> iterated;  // Null once finished.
  uint64_t index = 0;
  IterationKind yields = IterationKind::Values;

  void visit(auto& v) { v.field("iterated", iterated); }
};

struct StringIterator : Object {
  static constexpr KindRange kinds{CellKind::StringIterator};

  Field<String> iterated;  // Flat. Null once finished.
  uint32_t index = 0;

  void visit(auto& v) { v.field("iterated", iterated); }
};

struct CollectionIterator : Object {
  static constexpr KindRange kinds{CellKind::MapIterator, CellKind::SetIterator};

  Field<HashTable> table;  // May be obsolete. Null once finished.
  uint32_t index = 0;
  IterationKind yields = IterationKind::Values;

  void visit(auto& v) { v.field("table", table); }
};

struct MapIterator : CollectionIterator {
  static constexpr KindRange kinds{CellKind::MapIterator};
};

struct SetIterator : CollectionIterator {
  static constexpr KindRange kinds{CellKind::SetIterator};
};

struct RegExpStringIterator : Object {
  static constexpr KindRange kinds{CellKind::RegExpStringIterator};

  Field<Object> matcher;  // Null once finished.
  Field<String> iterated;
  bool is_global = false;
  bool is_unicode = false;

  void visit(auto& v) {
    v.field("matcher", matcher);
    v.field("iterated", iterated);
  }
};

}  // namespace demovm
