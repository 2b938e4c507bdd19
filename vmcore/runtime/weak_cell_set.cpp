#include "runtime/weak_cell_set.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace demovm {

void WeakCellSet::insert(uint32_t hash, Cell* cell) {
  const bool is_oversized = entries_.size() > std::max(min_capacity, 8 * count_);
  if (2 * count_ >= entries_.size() || is_oversized) rebuild();
  place({cell, hash});
  ++count_;
}

// A gap would cut short the searches that pass over it, so each survivor is placed anew. Starting
// at a gap, none lands later than it was, and no memory is needed.
void WeakCellSet::sweep(const Relocation& relocation) {
  const size_t mask = entries_.size() - 1;
  const size_t gap = std::ranges::find(entries_, nullptr, &Entry::cell) - entries_.begin();
  for (size_t i = (gap + 1) & mask; i != gap; i = (i + 1) & mask) {
    if (entries_[i].cell == nullptr) continue;
    const Entry entry = std::exchange(entries_[i], {});
    if (Cell* const survivor = relocation.survivor(entry.cell)) {
      place({survivor, entry.hash});
    } else {
      --count_;
    }
  }
}

void WeakCellSet::place(Entry entry) {
  const size_t mask = entries_.size() - 1;
  size_t i = entry.hash & mask;
  while (entries_[i].cell != nullptr) i = (i + 1) & mask;
  entries_[i] = entry;
}

void WeakCellSet::rebuild() {
  const size_t capacity = std::max(min_capacity, std::bit_ceil(2 * count_ + 1));
  for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(capacity))) {
    if (entry.cell != nullptr) place(entry);
  }
}

}  // namespace demovm
