// The minor collection: Cheney's algorithm, with the end of the old space as its queue.
#include "heap/collector.h"
#include "runtime/cells.h"

namespace demovm {
namespace {

// Weak references count as strong here; the next full collection deals with them.
class Scavenger final : public Tracer<Scavenger> {
 public:
  Scavenger(Heap& heap, char* to) : heap_(heap), scanned_(to), top_(to) {}

  void shape(Object&) {}

  [[gnu::always_inline]] void reach(Value& slot) {
    if (heap_.is_young(slot)) slot = promote(slot.as_cell());
  }

  char* finish() {
    while (scanned_ < top_) {
      auto* const cell = reinterpret_cast<Cell*>(scanned_);
      scanned_ += cell->size();
      visit_cell(cell, *this);
    }
    return top_;
  }

 private:
  Cell* promote(Cell* cell) {
    if (Cell* const copy = cell->forwarding_address()) return copy;
    const size_t size = cell->size();
    auto* const copy = reinterpret_cast<Cell*>(top_);
    top_ += size;
    move_cell(copy, cell, size);
    cell->forward_to(copy);
    return copy;
  }

  Heap& heap_;
  char* scanned_;
  char* top_;
};

}  // namespace

char* scavenge(Heap& heap, std::span<Value* const> remembered, char* to) {
  Scavenger scavenger(heap, to);
  heap.visit_roots(scavenger);
  for (Value* const slot : remembered) scavenger.reach(*slot);
  return scavenger.finish();
}

}  // namespace demovm
