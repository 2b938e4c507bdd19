#include "heap/captured_graph.h"

#include <algorithm>
#include <boost/sort/pdqsort/pdqsort.hpp>

namespace porthole {
namespace {

std::uint64_t order_of(LooseEdge loose) {
  return std::uint64_t{loose.from} << 32 | loose.edge.packed;
}

/// Merges the loose edges in, each after the other edges of its node. Working from the end, no
/// edge moves twice.
void place_loose_edges(CapturedGraph& graph) {
  std::vector<LooseEdge> loose = std::move(graph.loose_edges);
  boost::sort::pdqsort_branchless(loose.begin(), loose.end(), [](LooseEdge a, LooseEdge b) {
    return order_of(a) < order_of(b);
  });
  CapturedEdge* unmoved_end = graph.edges.extend(loose.size());
  CapturedEdge* node_end = unmoved_end;
  CapturedEdge* placed = graph.edges.end();
  for (std::size_t node = graph.nodes.size(); !loose.empty();) {
    std::uint32_t& edge_count = graph.nodes[--node].edge_count;
    CapturedEdge* node_begin = node_end - edge_count;
    for (; !loose.empty() && loose.back().from == node; loose.pop_back()) {
      placed = std::move_backward(node_end, unmoved_end, placed);
      unmoved_end = node_end;
      *--placed = loose.back().edge;
      ++edge_count;
    }
    node_end = node_begin;
  }
}

}  // namespace

void link(CapturedGraph& graph) {
  graph.index.index_strays();
  const auto stand_in = static_cast<std::uint32_t>(graph.nodes.size());
  bool needs_stand_in = false;
  const auto resolve = [&](std::uint32_t key) {
    const std::uint32_t node = graph.index.find(AddressKey{key});
    if (node != NodeIndex::missing) return node;
    needs_stand_in = true;
    return stand_in;
  };

  for (CapturedEdge& edge : graph.edges) {
    if (!edge.to_number()) edge.target = resolve(edge.target);
  }
  graph.loose_edges.reserve(graph.loose_edges.size() + graph.ephemerons.size() +
                            graph.globals.size());
  for (CapturedEphemeron& entry : graph.ephemerons) {
    entry.key = resolve(entry.key);
    entry.value = resolve(entry.value);
    graph.loose_edges.push_back({entry.key, {Label::internal(entry.name), entry.value}});
  }
  for (const AddressKey key : graph.globals) {
    const std::uint32_t node = resolve(static_cast<std::uint32_t>(key));
    const CapturedNode& global = node == stand_in ? graph.unreported : graph.nodes[node];
    const NameId name = global.is_string() ? NameId{global.text_or_class()}
                                           : graph.classes[global.text_or_class()].name;
    graph.loose_edges.push_back(
        {CapturedGraph::root, {Label::named(EdgeType::Shortcut, name), node}});
  }
  graph.index.clear();
  if (needs_stand_in) {
    graph.nodes.push_back(graph.unreported);
    if (graph.trace_ids.size() != 0) graph.trace_ids.push_back(0);
  }

  place_loose_edges(graph);
  graph.outline.node_count = graph.nodes.size() + graph.numbers.size();
  graph.outline.edge_count = graph.edges.size();
}

}  // namespace porthole
