// The one description of what each cell refers to, for the collector and for snapshots.
//
// A visitor has these members. Any Value may be a hole or an immediate, and names are static.
//
//   shape(Object&)                   an object's shape, which is in its header
//   field(name, Value&)              a strong reference
//   weak(name, Value&)               becomes the hole when its target dies
//   values(std::span<Value>)         strong references by position: elements, variables, slots
//   entry(Value& key, Value& value)  of a hash table
//   ephemerons(WeakTable&)           all the entries of a weak table
//   external(name, const External*)  memory that the cell owns outside the heap; may be null
//
// A cell's visit() runs in the middle of collections, so it must not look into other cells.
#pragma once

#include "interpreter/code.h"
#include "interpreter/generator.h"
#include "runtime/builtin_objects.h"
#include "runtime/function.h"
#include "runtime/promise.h"
#include "runtime/typed_array.h"

namespace demovm {

// Calls use() with the cell as a pointer to its own class.
template <typename Use>
[[gnu::always_inline]] inline void with_class(Cell* cell, Use&& use) {
  switch (cell->kind()) {
#define X(name) \
  case CellKind::name: use(static_cast<name*>(cell)); return;  // NOLINT(bugprone-macro-parentheses)
    DEMOVM_INTERNAL_KINDS(X)
    DEMOVM_OBJECT_KINDS(X)
#undef X
    case CellKind::Forwarded: break;
  }
  assert(false && "not a live cell");
  __builtin_unreachable();
}

// Only the fields of the cell's own class: for an object, not its shape, properties or elements.
template <typename Visitor>
void visit_class_fields(Cell* cell, Visitor& visitor) {
  with_class(cell, [&](auto* typed) { typed->visit(visitor); });
}

// Every reference in the cell.
template <typename Visitor>
[[gnu::always_inline]] inline void visit_cell(Cell* cell, Visitor& visitor) {
  with_class(cell, [&]<typename T>(T* typed) __attribute__((always_inline)) {
    if constexpr (std::derived_from<T, Object>) {
      visitor.shape(*typed);
      visitor.field("properties", typed->overflow);
      visitor.field("elements", typed->elements);
      const size_t slots = (typed->size() - sizeof(T)) / sizeof(Value);
      visitor.values({reinterpret_cast<Value*>(typed + 1), slots});
    }
    typed->visit(visitor);
  });
}

}  // namespace demovm
