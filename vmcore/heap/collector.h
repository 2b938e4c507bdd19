// The phases of a collection, which heap.cpp puts in order.
#pragma once

#include <cstring>
#include <vector>

#include "heap/heap.h"

namespace demovm {

// Copies every live nursery cell to `to`, and returns the end of the copies.
char* scavenge(Heap& heap, std::span<const char> nursery, std::span<Value* const> remembered,
               char* to);

// What marking learns of the live cells that start in one stretch of the old space. If none of
// them moves or refers to a cell that does, compaction need not look at them.
struct Region {
  static constexpr size_t size = size_t{32} << 10;

  uintptr_t first_cell = UINTPTR_MAX;
  uintptr_t highest_target = 0;
};

// Marks what the roots reach, and clears the weak references to the rest. The nursery is empty.
std::vector<Region> mark_live_cells(Heap& heap, MarkBitmap& marks);

// Moves the survivors, and corrects every reference to them.
void compact(Heap& heap, const MarkBitmap& marks, std::span<const Region> regions,
             const Relocation& relocation);

// Cells that were made together lie together, and are traced at about the same time, in one
// direction or the other. The hardware does not see that pattern among several such runs.
inline void prefetch_around(const void* cell) {
  constexpr uintptr_t distance = 1024;
  const auto address = reinterpret_cast<uintptr_t>(cell);
  __builtin_prefetch(reinterpret_cast<const void*>(address + distance));
  __builtin_prefetch(reinterpret_cast<const void*>(address - distance));
}

// `to` may overlap the cell from below.
inline void move_cell(void* to, const Cell* cell, size_t size) {
  constexpr size_t worth_a_call = 128;
  if (size > worth_a_call) {
    std::memmove(to, cell, size);
    return;
  }
  // Volatile, or the compiler turns the loop back into that call.
  auto* const words = static_cast<volatile uint64_t*>(to);
  const auto* const source = reinterpret_cast<const uint64_t*>(cell);
  for (size_t i = 0; i < size / word_size; ++i) words[i] = source[i];
}

// A visitor of cells that hands every reference to Self::reach(Value&). Self hides the
// members that it has to treat otherwise.
template <typename Self>
class Tracer {
 public:
  void field(const char*, Value& slot) { self().reach(slot); }
  void weak(const char*, Value& slot) { self().reach(slot); }
  void values(std::span<Value> slots) {
    for (Value& slot : slots) self().reach(slot);
  }
  void entry(Value& key, Value& value) {
    self().reach(key);
    self().reach(value);
  }
  void ephemerons(auto& table) {
    for (auto& pair : table.entries()) entry(pair.key, pair.value);
  }
  void external(const char*, const External*) {}

 private:
  Tracer() = default;
  friend Self;

  Self& self() { return static_cast<Self&>(*this); }
};

template <typename Self>
void trace_roots(Heap& heap, Self& tracer) {
  struct Adapter final : RootVisitor {
    explicit Adapter(Self& to) : tracer(to) {}
    void visit(RootGroup, const char*, std::span<Value> slots) override { tracer.values(slots); }
    Self& tracer;
  } adapter(tracer);
  heap.visit_roots(adapter);
}

}  // namespace demovm
