// The words that every analysis of a snapshot uses, and what DevTools takes its edges to mean.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <ranges>
#include <string_view>

#include "formats/heap_snapshot.h"

namespace porthole::analysis {

using formats::EdgeIndex;
using formats::EdgeType;
using formats::HeapSnapshot;
using formats::NodeIndex;
using formats::NodeType;

inline constexpr NodeIndex root_node = 0;
inline constexpr std::uint32_t no_index = std::numeric_limits<std::uint32_t>::max();

inline auto edges_of(const HeapSnapshot& snapshot, NodeIndex node) {
  return std::views::iota(snapshot.first_edge[node], snapshot.first_edge[node + 1]);
}

/// Whether a child of the root stands for the program, and not for the engine.
bool is_user_root(const HeapSnapshot& snapshot, NodeIndex child);

/// Whether source code could name a node, as it cannot a backing store, a scope or a shape.
bool can_be_named(const HeapSnapshot& snapshot, NodeIndex node);

/// A WeakMap's value has two edges with nearly the same name, from its key and from the table.
enum class WeakMapEdge : std::uint8_t { No, FromKey, FromTable };
WeakMapEdge weak_map_edge(const HeapSnapshot& snapshot, NodeIndex from, EdgeIndex edge);

/// Whether an edge keeps its target alive. A WeakMap's value is taken to belong to its key.
inline bool is_strong(const HeapSnapshot& snapshot, NodeIndex from, EdgeIndex edge) {
  const EdgeType type = snapshot.edge_types[edge];
  if (type != EdgeType::Internal) return type != EdgeType::Weak;
  return weak_map_edge(snapshot, from, edge) != WeakMapEdge::FromTable;
}

/// Follows the first internal edge whose name starts with `name`.
std::optional<NodeIndex> follow(const HeapSnapshot& snapshot, NodeIndex from,
                                std::string_view name);

}  // namespace porthole::analysis
