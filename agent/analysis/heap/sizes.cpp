#include "analysis/heap/sizes.h"

#include <algorithm>
#include <utility>

namespace porthole::analysis {
namespace {

constexpr NodeIndex no_owner = no_index;
constexpr NodeIndex many_owners = no_index - 1;

bool can_be_owned(const HeapSnapshot& snapshot, NodeIndex node) {
  const NodeType type = snapshot.node_types[node];
  return type == NodeType::Hidden || type == NodeType::Array ||
         (type == NodeType::Native && snapshot.name(node) == "system / ExternalStringData");
}

std::vector<NodeIndex> find_owners(const HeapSnapshot& snapshot) {
  std::vector<NodeIndex> owners(snapshot.node_count());
  for (NodeIndex node = 0; node < owners.size(); ++node) {
    owners[node] = can_be_owned(snapshot, node) ? no_owner : node;
  }
  // A node's owner changes at most twice, so this is linear.
  std::vector<NodeIndex> changed;
  for (NodeIndex start = 0; start < owners.size(); ++start) {
    if (owners[start] == start) changed.push_back(start);
    while (!changed.empty()) {
      const NodeIndex node = changed.back();
      changed.pop_back();
      for (const EdgeIndex edge : edges_of(snapshot, node)) {
        if (snapshot.edge_types[edge] == EdgeType::Weak) continue;
        const NodeIndex target = snapshot.edge_targets[edge];
        NodeIndex& owner = owners[target];
        if (owner == target || owner == owners[node] || owner == many_owners) continue;
        owner = owner == no_owner ? owners[node] : many_owners;
        changed.push_back(target);
      }
    }
  }
  return owners;
}

std::vector<bool> reachable_by_program(const HeapSnapshot& snapshot) {
  std::vector<bool> is_reached(snapshot.node_count());
  std::vector<NodeIndex> pending;
  const auto reach = [&](NodeIndex node) {
    if (is_reached[node]) return;
    is_reached[node] = true;
    pending.push_back(node);
  };
  for (const EdgeIndex edge : edges_of(snapshot, root_node)) {
    const NodeIndex child = snapshot.edge_targets[edge];
    const bool is_dom_root =
        snapshot.node_types[child] == NodeType::Synthetic && is_user_root(snapshot, child);
    if (snapshot.edge_types[edge] == EdgeType::Shortcut || is_dom_root) reach(child);
  }
  while (!pending.empty()) {
    const NodeIndex node = pending.back();
    pending.pop_back();
    for (const EdgeIndex edge : edges_of(snapshot, node)) {
      if (snapshot.edge_types[edge] != EdgeType::Weak) reach(snapshot.edge_targets[edge]);
    }
  }
  return is_reached;
}

}  // namespace

std::vector<std::uint64_t> shallow_sizes(const HeapSnapshot& snapshot) {
  std::vector<std::uint64_t> sizes(snapshot.node_count());
  for (NodeIndex node = 0; node < sizes.size(); ++node) sizes[node] = snapshot.size(node);
  const bool has_user_root = std::ranges::any_of(edges_of(snapshot, root_node), [&](EdgeIndex e) {
    return is_user_root(snapshot, snapshot.edge_targets[e]);
  });
  if (!has_user_root) return sizes;

  const std::vector<NodeIndex> owners = find_owners(snapshot);
  for (NodeIndex node = 0; node < owners.size(); ++node) {
    const NodeIndex owner = owners[node];
    if (owner == node || owner == no_owner || owner == many_owners || owner == root_node) continue;
    if (snapshot.node_types[owner] == NodeType::Synthetic) continue;
    sizes[owner] += std::exchange(sizes[node], 0);
  }
  return sizes;
}

DominatorTree heap_dominators(const HeapSnapshot& snapshot) {
  const std::vector<bool> is_program = reachable_by_program(snapshot);
  std::vector<bool> counts(snapshot.edge_targets.size(), true);
  for (NodeIndex node = 0; node < snapshot.node_count(); ++node) {
    const bool is_outsider = !is_program[node];
    for (const EdgeIndex edge : edges_of(snapshot, node)) {
      const NodeIndex target = snapshot.edge_targets[edge];
      const bool is_aside =
          snapshot.edge_types[edge] == EdgeType::Shortcut || (is_outsider && is_program[target]);
      if (target == node || (is_aside && node != root_node) || !is_strong(snapshot, node, edge)) {
        counts[edge] = false;
      }
    }
  }
  return find_dominators({snapshot.first_edge, snapshot.edge_targets, counts});
}

std::vector<std::uint64_t> retained_sizes(const DominatorTree& tree,
                                          std::vector<std::uint64_t> shallow) {
  for (std::size_t i = tree.order.size() - 1; i > 0; --i) {
    shallow[tree.parent[tree.order[i]]] += shallow[tree.order[i]];
  }
  return shallow;
}

}  // namespace porthole::analysis
