#include "analysis/heap/retainers.h"

#include <algorithm>
#include <array>

namespace porthole::analysis {
namespace {

/// V8's tables and caches. What only they hold, the program has let go of.
bool is_engine_root(std::string_view name) {
  constexpr std::string_view names[] = {"(Bootstrapper)",
                                        "(Builtins)",
                                        "(Compilation cache)",
                                        "(Debugger)",
                                        "(External strings)",
                                        "(Read-only roots)",
                                        "(Internalized strings)",
                                        "(Startup object cache)",
                                        "(Strong roots)",
                                        "(Strong root list)",
                                        "(Weak roots)"};
  return std::ranges::count(names, name) > 0;
}

}  // namespace

RetainerTree::RetainerTree(const HeapSnapshot& snapshot)
    : snapshot_(snapshot), steps_(snapshot.node_count()), is_visible_(snapshot.node_count()) {
  for (NodeIndex node = 1; node < snapshot.node_count(); ++node) {
    is_visible_[node] = can_be_named(snapshot, node);
  }
  order_.reserve(snapshot.node_count());
  order_.push_back(root_node);
  steps_[root_node].owner = root_node;

  // A breadth-first search for each tier, which puts off the links of later ones.
  std::array<std::vector<Link>, 3> put_off;
  std::size_t next = 0;
  for (const Tier tier : {Tier::Program, Tier::Handles, Tier::Engine}) {
    program_count_ = order_.size();
    for (const Link link : put_off[static_cast<int>(tier)]) take(link);
    for (; next < order_.size(); ++next) {
      const NodeIndex from = order_[next];
      for (const EdgeIndex edge : edges_of(snapshot, from)) {
        if (steps_[snapshot.edge_targets[edge]].owner != no_index) continue;
        if (!is_strong(snapshot, from, edge)) continue;
        if (const Tier needed = tier_of({from, edge}); needed <= tier) {
          take({from, edge});
        } else if (auto& links = put_off[static_cast<int>(needed)];
                   links.empty() ||
                   snapshot.edge_targets[links.back().edge] != snapshot.edge_targets[edge]) {
          links.push_back({from, edge});
        }
      }
    }
  }
}

RetainerTree::Tier RetainerTree::tier_of(Link link) const {
  const NodeIndex target = snapshot_.edge_targets[link.edge];
  const NodeType type = snapshot_.node_types[target];
  if (type == NodeType::Code || type == NodeType::ObjectShape) return Tier::Engine;
  if (type == NodeType::Synthetic && is_engine_root(snapshot_.name(target))) return Tier::Engine;
  if (link.from == root_node) {
    // What a running function happens to hold says little about why an object stays.
    const std::string_view name = snapshot_.name(target);
    const bool is_stack = name.find("stack") != std::string_view::npos || name.ends_with("thread");
    return is_user_root(snapshot_, target) && !is_stack ? Tier::Program : Tier::Handles;
  }
  if (snapshot_.node_types[link.from] == NodeType::Synthetic &&
      snapshot_.edge_name(link.edge).ends_with("DevTools console")) {
    return Tier::Engine;
  }
  return Tier::Program;
}

void RetainerTree::take(Link link) {
  const auto [from, edge] = link;
  const NodeIndex target = snapshot_.edge_targets[edge];
  if (steps_[target].owner != no_index) return;

  Step step = is_visible_[from] ? Step{.owner = from} : steps_[from];
  const bool is_from_roots = from == root_node || snapshot_.node_types[from] == NodeType::Synthetic;
  const EdgeType type = snapshot_.edge_types[edge];
  const bool is_in_source =
      type == EdgeType::Context || type == EdgeType::Property || type == EdgeType::Element;
  const std::string_view name = snapshot_.edge_name(edge);
  const bool is_slot = is_visible_[from] && is_visible_[target] && !name.empty() &&
                       (name.front() < '0' || name.front() > '9');
  if (is_from_roots ? type == EdgeType::Context
                    : is_in_source || is_slot ||
                          weak_map_edge(snapshot_, from, edge) == WeakMapEdge::FromKey) {
    step.edge = edge;
  }
  steps_[target] = step;
  order_.push_back(target);
}

}  // namespace porthole::analysis
