// Remembers where each property access found its property, so that the next one need not search.
//
// An instruction holds the answer for one shape. Those for other shapes that reach it go in a table
// that all instructions share. No cache keeps anything alive: all are emptied when shapes move.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "compiler/instructions.h"
#include "heap/listeners.h"
#include "runtime/object.h"

namespace demovm {

using Cache = operand::Cache;

inline Slot slot_of(const Cache& cache) { return std::bit_cast<Slot>(uint32_t{cache.slot}); }

class InlineCaches {
 public:
  /// The answer for `shape` at `site`, or null. It may be of an earlier epoch.
  const Cache* find(const Cache& site, const Shape* shape) const {
    if (site.shape == shape) [[likely]]
      return &site;
    const SharedEntry& entry = shared_[index_of(site, shape)];
    return entry.site == &site && entry.answer.shape == shape ? &entry.answer : nullptr;
  }

  void remember(Vm& vm, Cache& site, const Cache& answer);
  /// For a site that never looks in the shared table.
  void replace(Vm& vm, Cache& site, const Cache& answer);
  void prepare_for_collection(Vm& vm, Collection collection);

 private:
  struct SharedEntry {
    const Cache* site;
    Cache answer;
  };
  static constexpr size_t shared_size = 2048;

  static size_t index_of(const Cache& site, const Shape* shape) {
    return (reinterpret_cast<uintptr_t>(&site) / 2 ^ reinterpret_cast<uintptr_t>(shape) / 8) %
           shared_size;
  }
  void store(Vm& vm, Cache& place, const Cache& answer);

  std::vector<Cache*> filled_;
  bool points_into_nursery_ = false;
  bool has_shared_entries_ = false;
  std::array<SharedEntry, shared_size> shared_{};
};

}  // namespace demovm
