#include "analysis/heap/graph.h"

#include <charconv>

namespace porthole::analysis {

bool is_user_root(const HeapSnapshot& snapshot, NodeIndex child) {
  return snapshot.node_types[child] != NodeType::Synthetic ||
         snapshot.name(child) == "(Document DOM trees)";
}

bool can_be_named(const HeapSnapshot& snapshot, NodeIndex node) {
  switch (snapshot.node_types[node]) {
    case NodeType::Hidden:
    case NodeType::Array:
    case NodeType::Code:
    case NodeType::ObjectShape: return false;
    case NodeType::Object:
    case NodeType::Native: return !snapshot.name(node).starts_with("system / ");
    case NodeType::Synthetic: return snapshot.name(node) != "(GC roots)";
    default: return true;
  }
}

WeakMapEdge weak_map_edge(const HeapSnapshot& snapshot, NodeIndex from, EdgeIndex edge) {
  // "1 / part of key (K @3) -> value (V @5) pair in WeakMap (table @7)"
  constexpr std::string_view before_id = ") pair in WeakMap (table @";
  if (snapshot.edge_types[edge] != EdgeType::Internal) return WeakMapEdge::No;
  const std::string_view name = snapshot.string(snapshot.edge_labels[edge]);
  if (name.size() <= before_id.size() || name.back() != ')') return WeakMapEdge::No;
  const std::size_t start = name.rfind(before_id);
  if (start == std::string_view::npos) return WeakMapEdge::No;
  std::uint32_t table = 0;
  std::from_chars(name.data() + start + before_id.size(), name.data() + name.size(), table);
  return table == snapshot.node_ids[from] ? WeakMapEdge::FromTable : WeakMapEdge::FromKey;
}

std::optional<NodeIndex> follow(const HeapSnapshot& snapshot, NodeIndex from,
                                std::string_view name) {
  for (const EdgeIndex edge : edges_of(snapshot, from)) {
    if (snapshot.edge_types[edge] == EdgeType::Internal &&
        snapshot.edge_name(edge).starts_with(name)) {
      return snapshot.edge_targets[edge];
    }
  }
  return std::nullopt;
}

}  // namespace porthole::analysis
