// A .heapsnapshot in memory: one array for each field, so that a pass reads only what it needs.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/heap_snapshot_schema.h"
#include "formats/heap_snapshot_writer.h"

namespace porthole::formats {

using NodeIndex = std::uint32_t;
using EdgeIndex = std::uint32_t;

enum class Detachedness : std::uint8_t { Unknown, Attached, Detached };

/// The reader guarantees that there is a root, node 0, and that every index is in range.
struct HeapSnapshot {
  struct Call {
    std::uint32_t function = 0;  // Index into `trace_functions`.
    std::uint32_t parent = 0;    // Index into `calls`, lower than this one's own.
    std::uint32_t line = 0;      // That allocated, from 1; 0 if the runtime does not say.
    std::uint64_t count = 0;     // Of all that was allocated here, freed or not.
    std::uint64_t size = 0;
  };

  /// Stands in `node_sizes` for a size that is in `huge_sizes`.
  static constexpr std::uint32_t huge = std::numeric_limits<std::uint32_t>::max();

  std::uint32_t node_count() const { return node_types.size(); }
  std::string_view string(std::uint32_t index) const {
    return {text.data() + string_starts[index], text.data() + string_starts[index + 1]};
  }
  std::string_view name(NodeIndex node) const { return string(node_names[node]); }
  std::uint64_t size(NodeIndex node) const {
    return node_sizes[node] != huge ? node_sizes[node] : huge_sizes.at(node);
  }
  std::string_view type_name(NodeIndex node) const {
    return type_names[static_cast<std::size_t>(node_types[node])];
  }
  /// Empty for an edge that carries a number.
  std::string_view edge_name(EdgeIndex edge) const {
    return is_indexed(edge_types[edge]) ? std::string_view() : string(edge_labels[edge]);
  }
  /// Where a node was allocated: an index into `calls`, or 0 if that was not recorded.
  std::uint32_t call_of(NodeIndex node) const { return node_calls.empty() ? 0 : node_calls[node]; }

  std::uint64_t total_size = 0;

  /// By NodeType. Types that only the file knows follow those of the enum.
  std::vector<std::string> type_names;

  std::vector<NodeType> node_types;
  std::vector<std::uint32_t> node_names;
  std::vector<std::uint32_t> node_ids;
  std::vector<std::uint32_t> node_sizes;  // Read them through `size`.
  std::map<NodeIndex, std::uint64_t> huge_sizes;
  std::vector<std::uint32_t> node_calls;   // May be empty.
  std::vector<Detachedness> detachedness;  // May be empty.
  std::vector<EdgeIndex> first_edge{0};    // For each node, and one more for the end.

  std::vector<EdgeType> edge_types;
  std::vector<std::uint32_t> edge_labels;  // A string's index, unless the type is indexed.
  std::vector<NodeIndex> edge_targets;

  std::vector<LocationRow> locations;
  std::vector<TraceFunction> trace_functions;
  std::vector<Call> calls;  // The trace tree. The first, if there are any, is its root.

  std::string text;  // All strings, end to end.
  std::vector<std::size_t> string_starts{0};
};

}  // namespace porthole::formats
