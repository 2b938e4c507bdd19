// The second half of a full collection: sliding the survivors together. The mark bitmap gives
// every new address, so moving cells and correcting their references take a single pass.
#include "heap/collector.h"
#include "runtime/cells.h"

namespace demovm {
namespace {

class Corrector final : public Tracer<Corrector> {
 public:
  explicit Corrector(const Relocation& relocation) : relocation_(relocation) {}

  [[gnu::always_inline]] void reach(Value& slot) const {
    if (relocation_.contains(slot.as_cell())) slot = relocation_.slide(slot.as_cell());
  }

  [[gnu::always_inline]] void shape(Object& object) const {
    Value shape = object.shape();
    reach(shape);
    object.set_shape(unbox<Shape>(shape));
  }

 private:
  Relocation relocation_;
};

void correct_dense_prefix(Corrector& corrector, const char* base, std::span<const Region> regions,
                          const char* dense_end) {
  for (size_t i = 0; base + i * Region::size < dense_end; ++i) {
    if (regions[i].highest_target < reinterpret_cast<uintptr_t>(dense_end)) continue;
    const char* const end = std::min(dense_end, base + (i + 1) * Region::size);
    for (auto* address = reinterpret_cast<char*>(regions[i].first_cell); address < end;) {
      auto* const cell = reinterpret_cast<Cell*>(address);
      prefetch_around(cell);
      address += cell->size();
      visit_cell(cell, corrector);
    }
  }
}

}  // namespace

void compact(Heap& heap, const MarkBitmap& marks, std::span<const Region> regions,
             const Relocation& relocation) {
  Corrector corrector(relocation);
  trace_roots(heap, corrector);
  correct_dense_prefix(corrector, heap.old_space().data(), regions, relocation.begin());

  char* from = marks.next_live(relocation.begin());
  auto* to = reinterpret_cast<char*>(relocation.slide(from));
  while (from < relocation.end()) {
    for (const char* const run_end = marks.next_dead(from); from < run_end;) {
      const auto* const cell = reinterpret_cast<Cell*>(from);
      prefetch_around(cell);
      const size_t size = cell->size();
      move_cell(to, cell, size);
      visit_cell(reinterpret_cast<Cell*>(to), corrector);
      from += size;
      to += size;
    }
    from = marks.next_live(from);
  }
}

}  // namespace demovm
