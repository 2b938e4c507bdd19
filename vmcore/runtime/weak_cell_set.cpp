#include "runtime/weak_cell_set.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace demovm {

void WeakCellSet::insert(uint32_t hash, Cell* cell) {
  if (2 * ++count_ > entries_.size()) rebuild();
  place({cell, hash});
}

void WeakCellSet::sweep(const Relocation& relocation) {
  const size_t count_before = count_;
  for (Entry& entry : entries_) {
    if (entry.cell == nullptr) continue;
    entry.cell = relocation.survivor(entry.cell);
    if (entry.cell == nullptr) --count_;
  }
  // A gap would cut short the searches that pass over it.
  if (count_ != count_before) rebuild();
}

void WeakCellSet::place(Entry entry) {
  const size_t mask = entries_.size() - 1;
  size_t i = entry.hash & mask;
  while (entries_[i].cell != nullptr) i = (i + 1) & mask;
  entries_[i] = entry;
}

void WeakCellSet::rebuild() {
  const size_t capacity = std::max(min_capacity, std::bit_ceil(2 * count_));
  for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(capacity))) {
    if (entry.cell != nullptr) place(entry);
  }
}

}  // namespace demovm
