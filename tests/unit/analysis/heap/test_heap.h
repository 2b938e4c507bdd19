// Builds small snapshots for tests.
#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "analysis/heap/graph.h"

namespace porthole::analysis {

/// Starts with a root and a global object of size 0. A node's id follows from its index, unless
/// it is given one.
class TestHeap {
 public:
  static constexpr NodeIndex global = 1;

  TestHeap() {
    add(NodeType::Synthetic, "", 0);
    link(root_node, EdgeType::Shortcut, "global", object("global", 0));
  }

  NodeIndex add(NodeType type, std::string name, std::uint64_t size, std::uint32_t id = 0) {
    nodes_.push_back({type, std::move(name), size, id != 0 ? id : id_of(nodes_.size())});
    return nodes_.size() - 1;
  }
  NodeIndex object(std::string name, std::uint64_t size = 16, std::uint32_t id = 0) {
    return add(NodeType::Object, std::move(name), size, id);
  }
  static std::uint32_t id_of(NodeIndex node) { return 2 * node + 1; }

  // Each of these returns `to`.
  NodeIndex link(NodeIndex from, EdgeType type, std::string label, NodeIndex to) {
    nodes_[from].edges.push_back({type, std::move(label), to});
    return to;
  }
  NodeIndex set(NodeIndex from, std::string name, NodeIndex to) {
    return link(from, EdgeType::Property, std::move(name), to);
  }
  NodeIndex push(NodeIndex from, NodeIndex to) {
    return link(from, EdgeType::Element, std::to_string(nodes_[from].edges.size()), to);
  }
  NodeIndex weak_map_entry(NodeIndex table, NodeIndex key, NodeIndex value) {
    const std::string name =
        fmt::format("1 / part of key (K @{}) -> value (V @{}) pair in WeakMap (table @{})",
                    id_of(key), id_of(value), id_of(table));
    link(table, EdgeType::Weak, "0", key);
    link(table, EdgeType::Internal, name, value);
    return link(key, EdgeType::Internal, name, value);
  }

  HeapSnapshot build() const {
    HeapSnapshot out;
    out.type_names.assign(formats::node_type_names().begin(), formats::node_type_names().end());
    std::map<std::string, std::uint32_t> strings;
    const auto intern = [&](const std::string& text) {
      const auto [entry, is_new] = strings.try_emplace(text, strings.size());
      if (is_new) out.string_starts.push_back(out.text.append(text).size());
      return entry->second;
    };
    for (const Node& node : nodes_) {
      out.node_types.push_back(node.type);
      out.node_names.push_back(intern(node.name));
      out.node_ids.push_back(node.id);
      out.node_sizes.push_back(node.size);
      for (const auto& [type, label, to] : node.edges) {
        out.edge_types.push_back(type);
        out.edge_labels.push_back(formats::is_indexed(type) ? std::stoul(label) : intern(label));
        out.edge_targets.push_back(to);
      }
      out.first_edge.push_back(out.edge_targets.size());
    }
    return out;
  }

 private:
  struct Edge {
    EdgeType type;
    std::string label;
    NodeIndex to;
  };
  struct Node {
    NodeType type;
    std::string name;
    std::uint64_t size;
    std::uint32_t id;
    std::vector<Edge> edges;
  };

  std::vector<Node> nodes_;
};

}  // namespace porthole::analysis
