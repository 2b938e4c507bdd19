// The minor collection: Cheney's algorithm, with the end of the old space as its queue.
#include "heap/collector.h"
#include "runtime/cells.h"

namespace demovm {
namespace {

// Weak references count as strong here; the next full collection deals with them.
class Scavenger final : public Tracer<Scavenger> {
 public:
  Scavenger(std::span<const char> nursery, char* to)
      : begin_(reinterpret_cast<uintptr_t>(nursery.data())), size_(nursery.size()), top_(to) {}

  void shape(Object&) {}

  void reach(Value& slot) {
    if (slot.bits() - begin_ < size_) slot = promote(slot.as_cell());
  }

  char* top() const { return top_; }

 private:
  Cell* promote(Cell* cell) {
    if (Cell* const copy = cell->forwarding_address()) return copy;
    prefetch_around(cell);
    prefetch_around(top_);
    const size_t size = cell->size();
    auto* const copy = reinterpret_cast<Cell*>(top_);
    top_ += size;
    move_cell(copy, cell, size);
    cell->forward_to(copy);
    return copy;
  }

  uintptr_t begin_;
  size_t size_;
  char* top_;
};

// Works on a copy of the scavenger, so that its state stays in registers.
[[gnu::flatten, gnu::noinline]] char* scan_copies(const Scavenger& started, char* scanned) {
  Scavenger scavenger = started;
  while (scanned < scavenger.top()) {
    auto* const cell = reinterpret_cast<Cell*>(scanned);
    scanned += cell->size();
    visit_cell(cell, scavenger);
  }
  return scanned;
}

}  // namespace

char* scavenge(Heap& heap, std::span<const char> nursery, std::span<Value* const> remembered,
               char* to) {
  Scavenger scavenger(nursery, to);
  trace_roots(heap, scavenger);
  for (Value* const slot : remembered) scavenger.reach(*slot);
  return scan_copies(scavenger, to);
}

}  // namespace demovm
