// Shallow and retained sizes, by DevTools' rules.
#pragma once

#include <vector>

#include "analysis/heap/dominators.h"
#include "analysis/heap/graph.h"

namespace porthole::analysis {

/// By node. A backing store or other hidden node that has one owner gives its size to that owner,
/// unless the snapshot has no user root, which means that it was taken to show internals.
std::vector<std::uint64_t> shallow_sizes(const HeapSnapshot& snapshot);

/// Ignores weak edges, a WeakMap's hold on its values, shortcuts other than the root's, and edges
/// from the engine or the debugger into what the program can reach by itself.
DominatorTree heap_dominators(const HeapSnapshot& snapshot);

/// By node: its own size and that of all it dominates.
std::vector<std::uint64_t> retained_sizes(const DominatorTree& tree,
                                          std::vector<std::uint64_t> shallow);

}  // namespace porthole::analysis
