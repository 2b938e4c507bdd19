#include "analysis/heap/path_groups.h"

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cctype>

namespace porthole::analysis {
namespace {

/// How far up a path is searched for the step that makes it a list.
constexpr std::size_t list_window = 8;

/// So many like objects under the properties of one object make it a dictionary, and so do a few
/// whose keys no programmer would type.
constexpr std::uint32_t dictionary_size = 32;
constexpr std::uint32_t odd_keys = 3;

bool is_word(std::string_view name) {
  return std::ranges::all_of(name, [](unsigned char c) {
    return std::isalpha(c) != 0 || c == '_' || c == '$' || c == '#';
  });
}

std::uint64_t combine(std::uint64_t seed, const auto& value) {
  std::size_t hash = seed;
  boost::hash_combine(hash, value);
  return hash;
}

}  // namespace

class PathGroups::Builder {
 public:
  explicit Builder(PathGroups& out)
      : out_(out),
        tree_(out.tree_),
        snapshot_(tree_.snapshot()),
        step_hashes_(snapshot_.node_count()),
        is_in_list_(snapshot_.node_count()) {}

  void run() {
    out_.groups_.push_back({0, 0});
    out_.group_of_[root_node] = 0;
    // The search reached the children of each node together.
    for (auto rest = tree_.reached().subspan(1); !rest.empty();) {
      const NodeIndex owner = tree_.step(rest.front()).owner;
      const auto end =
          std::ranges::find_if(rest, [&](NodeIndex n) { return tree_.step(n).owner != owner; });
      const std::span siblings(rest.begin(), end);
      find_keys(siblings);
      for (const NodeIndex node : siblings) {
        out_.group_of_[node] = tree_.is_visible(node) ? place(node) : out_.group_of_[owner];
      }
      rest = rest.subspan(siblings.size());
    }
  }

 private:
  bool is_reached_by(NodeIndex node, EdgeType type) const {
    const EdgeIndex edge = tree_.step(node).edge;
    return edge != no_index && snapshot_.edge_types[edge] == type;
  }

  /// The name of a string or a number is its value, which makes no difference here.
  std::uint64_t kind_of(NodeIndex node) const {
    const NodeType type = snapshot_.node_types[node];
    const bool is_named = type == NodeType::Object || type == NodeType::Native ||
                          type == NodeType::Closure || type == NodeType::Synthetic;
    const bool is_flat_text = type == NodeType::SlicedString || type == NodeType::String;
    return combine(static_cast<std::uint64_t>(is_flat_text ? NodeType::String : type),
                   is_named ? snapshot_.name(node) : std::string_view());
  }

  void find_keys(std::span<const NodeIndex> siblings) {
    // A runtime may label a Map's values with their keys.
    const bool is_map = snapshot_.name(tree_.step(siblings.front()).owner) == "Map";
    for (const NodeIndex node : siblings) {
      out_.is_keyed_[node] = is_reached_by(node, EdgeType::Element) ||
                             (is_map && is_reached_by(node, EdgeType::Property));
    }
    if (is_map || siblings.size() < odd_keys) return;

    std::vector<NodeIndex> properties;
    std::uint32_t odd_count = 0;
    const auto is_odd = [&](NodeIndex node) {
      const std::string_view key = snapshot_.edge_name(tree_.step(node).edge);
      return !is_word(key) && !key.starts_with("<symbol");
    };
    for (const NodeIndex node : siblings) {
      if (!is_reached_by(node, EdgeType::Property)) continue;
      properties.push_back(node);
      odd_count += is_odd(node) ? 1 : 0;
    }
    if (odd_count < odd_keys && properties.size() < dictionary_size) return;

    struct Counts {
      std::uint32_t all = 0;
      std::uint32_t odd = 0;
    };
    boost::unordered_flat_map<std::uint64_t, Counts> by_kind;
    for (const NodeIndex node : properties) {
      Counts& counts = by_kind[kind_of(node)];
      counts.all += 1;
      counts.odd += is_odd(node) ? 1 : 0;
    }
    for (const NodeIndex node : properties) {
      const Counts counts = by_kind[kind_of(node)];
      out_.is_keyed_[node] =
          counts.all >= dictionary_size || (counts.odd >= odd_keys && is_odd(node));
    }
  }

  std::uint64_t hash_step(NodeIndex node) const {
    const auto [owner, edge] = tree_.step(node);
    const bool is_named = edge != no_index && !out_.is_keyed_[node] &&
                          weak_map_edge(snapshot_, owner, edge) == WeakMapEdge::No;
    return combine(kind_of(node), is_named ? snapshot_.edge_name(edge) : std::string_view());
  }

  /// A step taken for the third time in a short while is along a list or down a tree. From there
  /// on the nodes belong to whatever owns the list, so that entering it at either end is the same.
  GroupIndex place(NodeIndex node) {
    const std::uint64_t hash = step_hashes_[node] = hash_step(node);
    const NodeIndex owner = tree_.step(node).owner;
    std::size_t period = 0;
    NodeIndex above = owner;
    for (std::size_t distance = 1; distance <= list_window && above != root_node; ++distance) {
      if (step_hashes_[above] == hash) {
        if (is_in_list_[above]) {
          is_in_list_[node] = true;
          return out_.group_of_[above];
        }
        if (period != 0) {
          is_in_list_[node] = true;
          // The other kinds of node in a cycle of steps share the owner of the first.
          if (is_in_list_[owner]) {
            return group_below(out_.groups_[out_.group_of_[owner]].parent, kind_of(node));
          }
          for (std::size_t i = 0; i <= period; ++i) above = tree_.step(above).owner;
          return group_below(out_.group_of_[above], kind_of(node));
        }
        period = distance;
      }
      above = tree_.step(above).owner;
    }
    return group_below(out_.group_of_[owner], hash);
  }

  GroupIndex group_below(GroupIndex parent, std::uint64_t hash) {
    const std::uint64_t signature = combine(out_.groups_[parent].signature, hash);
    const auto [entry, is_new] = by_signature_.try_emplace(signature, out_.groups_.size());
    if (is_new) out_.groups_.push_back({parent, signature});
    return entry->second;
  }

  PathGroups& out_;
  const RetainerTree& tree_;
  const HeapSnapshot& snapshot_;
  std::vector<std::uint64_t> step_hashes_;
  std::vector<bool> is_in_list_;
  boost::unordered_flat_map<std::uint64_t, GroupIndex> by_signature_;
};

PathGroups::PathGroups(const RetainerTree& tree)
    : tree_(tree),
      group_of_(tree.snapshot().node_count(), no_index),
      is_keyed_(tree.snapshot().node_count()) {
  Builder(*this).run();
}

RetainerPath PathGroups::path_of(std::span<const NodeIndex> members) const {
  // The first and the last were reached furthest apart. What both pass through, all do.
  std::vector<bool> is_shared(group_of_.size());
  if (of(members.front()) != no_index) {
    for (NodeIndex node = members.front(); node != root_node; node = tree_.step(node).owner) {
      is_shared[node] = true;
    }
  }
  return path_to(tree_, members.back(),
                 [&](NodeIndex node) { return is_keyed_[node] && !is_shared[node]; });
}

}  // namespace porthole::analysis
