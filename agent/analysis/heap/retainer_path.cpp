// Writes a retainer path as text.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "analysis/heap/retainers.h"
#include "cdp/json_writer.h"
#include "cdp/wtf8.h"

namespace porthole::analysis {
namespace {

constexpr std::size_t longest_cycle = 4;
constexpr std::size_t fewest_repeats = 3;
constexpr std::size_t steps_at_each_end = 12;
constexpr std::size_t longest_name = 60;

std::string shortened(std::string_view name) {
  if (name.size() <= longest_name) return std::string(name);
  return std::string(cdp::whole_characters(name, longest_name)) + "...";
}

bool is_identifier(std::string_view name) {
  const auto is_part = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '$' || c == '#' || c >= 0x80;
  };
  return !name.empty() && (name[0] < '0' || name[0] > '9') && std::ranges::all_of(name, is_part);
}

std::string owner_text(const HeapSnapshot& snapshot, NodeIndex owner) {
  std::string_view name = snapshot.name(owner);
  switch (snapshot.node_types[owner]) {
    case NodeType::Closure: return shortened(name.empty() ? "(anonymous)" : name) + "()";
    case NodeType::Object:
      // V8 adds a tag to a global object's name: "Window / https://...", "global (global*)".
      name = name.substr(0, name.find(" / "));
      return shortened(name.ends_with("*)") ? name.substr(0, name.find(" (")) : name);
    case NodeType::Native:
    case NodeType::Synthetic: return shortened(name);
    default: return fmt::format("({})", snapshot.type_name(owner));
  }
}

class PathWriter {
 public:
  PathWriter(const RetainerTree& tree, NodeIndex end, const std::function<bool(NodeIndex)>& is_any)
      : tree_(tree), snapshot_(tree.snapshot()), is_any_(is_any) {
    for (NodeIndex node = end; node != root_node; node = tree.step(node).owner) {
      const RetainerTree::Step step = tree.step(node);
      if (step.owner != root_node || step.edge != no_index) nodes_.push_back(node);
    }
    std::ranges::reverse(nodes_);
  }

  RetainerPath write() const {
    std::vector<Run> runs;
    for (std::size_t start = 0; start < nodes_.size();) {
      const Run& run = runs.emplace_back(run_at(start));
      start += run.length * run.repeats;
    }
    RetainerPath path;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (i == steps_at_each_end && runs.size() > 2 * steps_at_each_end + 1) {
        const std::size_t resume = runs.size() - steps_at_each_end;
        path.push_back(fmt::format("({} more steps)", runs[resume].start - runs[i].start));
        i = resume;
      }
      path.push_back(text(runs[i]));
    }
    return path;
  }

 private:
  /// Steps that repeat, as they do along a linked list.
  struct Run {
    std::size_t start;
    std::size_t length;
    std::size_t repeats;
  };

  bool is_any(NodeIndex node) const { return is_any_ && is_any_(node); }

  bool read_alike(NodeIndex first, NodeIndex second) const {
    const auto [a, a_edge] = tree_.step(first);
    const auto [b, b_edge] = tree_.step(second);
    if (snapshot_.node_names[a] != snapshot_.node_names[b]) return false;
    if (a_edge == no_index || b_edge == no_index) return a_edge == b_edge;
    return snapshot_.edge_types[a_edge] == snapshot_.edge_types[b_edge] &&
           snapshot_.edge_labels[a_edge] == snapshot_.edge_labels[b_edge];
  }

  Run run_at(std::size_t start) const {
    for (std::size_t length = 1; length <= longest_cycle; ++length) {
      std::size_t end = start + length;
      while (end < nodes_.size() && read_alike(nodes_[end - length], nodes_[end])) ++end;
      const std::size_t repeats = (end - start) / length;
      if (repeats >= fewest_repeats) return {start, length, repeats};
    }
    return {start, 1, 1};
  }

  std::string text(const Run& run) const {
    std::vector<std::string> steps;
    steps.reserve(run.length);
    for (std::size_t i = 0; i < run.length; ++i) steps.push_back(text(nodes_[run.start + i]));
    if (run.repeats == 1) return steps.front();
    return fmt::format("({}) x {}", fmt::join(steps, " -> "), run.repeats);
  }

  std::string text(NodeIndex node) const {
    const auto [owner, edge] = tree_.step(node);
    std::string holder = owner == root_node ? "" : owner_text(snapshot_, owner);
    if (edge == no_index) return holder;
    const EdgeType type = snapshot_.edge_types[edge];
    const std::string name = shortened(snapshot_.edge_name(edge));

    if (type == EdgeType::Context) return holder.empty() ? name : name + " in " + holder;
    if (weak_map_edge(snapshot_, owner, edge) != WeakMapEdge::No) {
      return fmt::format("WeakMap.get({})", holder);
    }
    // Runtimes label a Map's values in different ways, if at all.
    if (holder == "Map" && (is_any(node) || (type == EdgeType::Internal && name == "value"))) {
      return holder;
    }
    if (is_any(node)) return holder + "[*]";
    if (type == EdgeType::Element)
      return fmt::format("{}[{}]", holder, snapshot_.edge_labels[edge]);
    if (type != EdgeType::Property) return fmt::format("{}[[{}]]", holder, name);
    if (is_identifier(name)) return holder + '.' + name;
    if (name.starts_with("<symbol")) return fmt::format("{}[{}]", holder, name);
    holder += '[';
    cdp::JsonWriter(holder).value(name);
    return holder + ']';
  }

  const RetainerTree& tree_;
  const HeapSnapshot& snapshot_;
  const std::function<bool(NodeIndex)>& is_any_;
  std::vector<NodeIndex> nodes_;  // The node that each step leads to.
};

}  // namespace

RetainerPath path_to(const RetainerTree& tree, NodeIndex node,
                     const std::function<bool(NodeIndex)>& is_any) {
  if (tree.step(node).owner == no_index) return {"(no strong path)"};
  RetainerPath path = PathWriter(tree, node, is_any).write();
  if (path.empty()) path.emplace_back("(root)");
  return path;
}

}  // namespace porthole::analysis
