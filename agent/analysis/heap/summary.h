// What a heap is made of, and which objects hold most of it.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/heap/classes.h"

namespace porthole::analysis {

struct HeapSummary {
  struct ClassTotals {
    ClassIndex index = 0;
    std::uint64_t count = 0;
    std::uint64_t shallow = 0;
    std::uint64_t retained = 0;  // An object below another of its class is counted once.
  };
  struct Dominator {
    NodeIndex node;
    std::uint64_t shallow;
    std::uint64_t retained;
  };

  Classes classification;
  std::uint64_t object_count = 0;
  std::uint64_t total_size = 0;
  std::vector<ClassTotals> classes;   // Largest retained size first.
  std::vector<Dominator> dominators;  // Likewise.
};

/// Nodes of size 0 are left out, as in DevTools. The dominators are those where memory gathers:
/// not an object that merely wraps another, nor the later links of a list.
HeapSummary summarize(const HeapSnapshot& snapshot, std::size_t max_dominators);

}  // namespace porthole::analysis
