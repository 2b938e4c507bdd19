// The dominator tree of a directed graph.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace porthole::analysis {

/// A graph whose root is node 0. The edges of node `n` are `first_edge[n]` up to
/// `first_edge[n + 1]`, and only those marked in `counts` exist for the algorithm.
struct FlowGraph {
  std::span<const std::uint32_t> first_edge;
  std::span<const std::uint32_t> targets;
  const std::vector<bool>& counts;
};

struct DominatorTree {
  /// Each node's immediate dominator. The root is its own.
  std::vector<std::uint32_t> parent;
  /// All nodes, each after its dominator.
  std::vector<std::uint32_t> order;
};

/// As in DevTools, a node that nothing points to is taken to be held by the root, and whatever is
/// still out of reach then hangs off the root and holds nothing. Takes O(E log N) time.
DominatorTree find_dominators(const FlowGraph& graph);

}  // namespace porthole::analysis
