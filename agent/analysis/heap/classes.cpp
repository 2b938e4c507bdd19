#include "analysis/heap/classes.h"

#include <fmt/core.h>

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>

namespace porthole::analysis {
namespace {

using formats::Detachedness;

/// An embedder marks a few native nodes as attached or detached. The state spreads to the native
/// nodes that they reach, and being attached wins.
std::vector<Detachedness> spread_detachedness(const HeapSnapshot& snapshot) {
  std::vector<Detachedness> states = snapshot.detachedness;
  for (const Detachedness state : {Detachedness::Attached, Detachedness::Detached}) {
    std::vector<NodeIndex> pending;
    for (NodeIndex node = 0; node < states.size(); ++node) {
      if (states[node] == state && snapshot.node_types[node] == NodeType::Native) {
        pending.push_back(node);
      }
    }
    while (!pending.empty()) {
      const NodeIndex node = pending.back();
      pending.pop_back();
      for (const EdgeIndex edge : edges_of(snapshot, node)) {
        const EdgeType type = snapshot.edge_types[edge];
        const NodeIndex target = snapshot.edge_targets[edge];
        if (type == EdgeType::Hidden || type == EdgeType::Weak) continue;
        if (snapshot.node_types[target] != NodeType::Native) continue;
        if (states[target] != Detachedness::Unknown) continue;
        states[target] = state;
        pending.push_back(target);
      }
    }
  }
  return states;
}

std::string class_name(const HeapSnapshot& snapshot, NodeIndex node) {
  switch (snapshot.node_types[node]) {
    case NodeType::Hidden: return "(system)";
    case NodeType::Code: return "(compiled code)";
    case NodeType::Closure: return "Function";
    case NodeType::RegExp: return "RegExp";
    case NodeType::Object:
    case NodeType::Native: break;
    default: return fmt::format("({})", snapshot.type_name(node));
  }
  // A DOM element goes by its tag, without the attributes.
  const std::string_view name = snapshot.name(node);
  const std::size_t tag = name.starts_with("Detached <") ? name.find('<') : 0;
  const std::size_t space = name.find(' ', tag);
  if (name.substr(tag).starts_with('<') && space != std::string_view::npos) {
    return fmt::format("{}>", name.substr(0, space));
  }
  return std::string(name);
}

class Classifier {
 public:
  explicit Classifier(const HeapSnapshot& snapshot) : snapshot_(snapshot) {}

  Classes run(const Classes* like) && {
    name_nodes(like);
    split_by_location();
    return std::move(classes_);
  }

 private:
  ClassIndex named(std::string name) {
    const auto [entry, is_new] = by_name_.try_emplace(name, classes_.all.size());
    if (is_new) classes_.all.push_back({.name = std::move(name)});
    return entry->second;
  }

  void name_nodes(const Classes* like) {
    const Layouts layouts(snapshot_);
    classes_.interfaces = like != nullptr ? like->interfaces : layouts.common_interfaces();
    std::vector<ClassIndex> by_layout = layouts.match(classes_.interfaces);
    for (ClassIndex& index : by_layout) {
      index = named(index == no_index ? "Object" : classes_.interfaces[index].name);
    }

    const std::vector<Detachedness> states = spread_detachedness(snapshot_);
    std::vector<ClassIndex> by_type(snapshot_.type_names.size(), no_index);
    std::vector<ClassIndex> by_string(snapshot_.string_starts.size(), no_index);
    classes_.index_of.reserve(snapshot_.node_count());
    for (NodeIndex node = 0; node < snapshot_.node_count(); ++node) {
      const NodeType type = snapshot_.node_types[node];
      ClassIndex& cached = layouts.of(node) != no_index ? by_layout[layouts.of(node)]
                           : type == NodeType::Object || type == NodeType::Native
                               ? by_string[snapshot_.node_names[node]]
                               : by_type[static_cast<std::size_t>(type)];
      if (cached == no_index) cached = named(class_name(snapshot_, node));
      const bool is_detached =
          type == NodeType::Native && !states.empty() && states[node] == Detachedness::Detached;
      classes_.index_of.push_back(is_detached ? named("Detached " + classes_.all[cached].name)
                                              : cached);
    }
  }

  void split_by_location() {
    boost::unordered_flat_map<std::array<std::uint32_t, 4>, ClassIndex> placed;
    for (const auto& [node, script_id, line, column] : snapshot_.locations) {
      if (snapshot_.node_types[node] != NodeType::Object) continue;
      ClassIndex& index = classes_.index_of[node];
      const auto [entry, is_new] =
          placed.try_emplace({index, script_id, line, column}, classes_.all.size());
      if (is_new)
        classes_.all.push_back({classes_.all[index].name, script_id, line + 1, column + 1});
      index = entry->second;
    }
  }

  const HeapSnapshot& snapshot_;
  boost::unordered_flat_map<std::string, ClassIndex> by_name_;
  Classes classes_;
};

}  // namespace

Classes classify(const HeapSnapshot& snapshot, const Classes* like) {
  return Classifier(snapshot).run(like);
}

}  // namespace porthole::analysis
