// One shortest strong path from the roots to every node, in the steps that a programmer sees.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "analysis/heap/graph.h"

namespace porthole::analysis {

/// Paths from the program's own roots come first, then those from stacks and handles. Only what
/// neither reaches is given a path through the engine: its caches, its code or its console.
class RetainerTree {
 public:
  struct Step {
    /// The nearest node above that is visible, or the root. no_index if nothing holds the node.
    NodeIndex owner = no_index;
    /// The property, element, variable or slot on the way down from it, or no_index.
    EdgeIndex edge = no_index;
  };

  explicit RetainerTree(const HeapSnapshot& snapshot);

  const HeapSnapshot& snapshot() const { return snapshot_; }
  const Step& step(NodeIndex node) const { return steps_[node]; }

  /// Whether the node can_be_named(). One that cannot counts as part of its owner.
  bool is_visible(NodeIndex node) const { return is_visible_[node]; }

  /// The nodes that have a path, each after its owner. The root is first.
  std::span<const NodeIndex> reached() const { return order_; }
  /// The first part of reached(): those whose path does not pass through the engine.
  std::span<const NodeIndex> held_by_program() const { return reached().first(program_count_); }

 private:
  struct Link {
    NodeIndex from;
    EdgeIndex edge;
  };
  enum class Tier : std::uint8_t { Program, Handles, Engine };

  Tier tier_of(Link link) const;
  void take(Link link);

  const HeapSnapshot& snapshot_;
  std::vector<Step> steps_;
  std::vector<bool> is_visible_;
  std::vector<NodeIndex> order_;
  std::size_t program_count_ = 0;
};

/// The steps to a node as source would have them, such as {"global.cache", "Map",
/// "Session.socket"}. The key or index that leads to a node for which `is_any` holds is written as
/// [*].
using RetainerPath = std::vector<std::string>;
RetainerPath path_to(const RetainerTree& tree, NodeIndex node,
                     const std::function<bool(NodeIndex)>& is_any = nullptr);

}  // namespace porthole::analysis
