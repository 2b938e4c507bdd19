// A hash set, outside the heap, of old cells that it does not keep alive: atoms and shapes.
#pragma once

#include <vector>

#include "heap/listeners.h"

namespace demovm {

class WeakCellSet {
 public:
  // The first cell under `hash` for which matches(T*) holds, or null.
  template <typename T, typename Matches>
  T* find(uint32_t hash, Matches&& matches) const {
    const size_t mask = entries_.size() - 1;
    for (size_t i = hash & mask; entries_[i].cell != nullptr; i = (i + 1) & mask) {
      auto* const cell = static_cast<T*>(entries_[i].cell);
      if (entries_[i].hash == hash && matches(cell)) return cell;
    }
    return nullptr;
  }

  void insert(uint32_t hash, Cell* cell);
  void sweep(const Relocation& relocation);
  size_t size() const { return count_; }

 private:
  static constexpr size_t min_capacity = 2048;

  struct Entry {
    Cell* cell = nullptr;
    uint32_t hash = 0;
  };

  void place(Entry entry);
  void rebuild();

  std::vector<Entry> entries_ = std::vector<Entry>(min_capacity);
  size_t count_ = 0;
};

}  // namespace demovm
