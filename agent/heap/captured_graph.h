// A heap as copied during the pause: 12 bytes a node and 8 an edge, and nothing of the VM's.
#pragma once

#include <porthole/heap_graph.h>

#include <vector>

#include "formats/heap_snapshot_writer.h"
#include "heap/column.h"
#include "heap/node_index.h"
#include "heap/object_id.h"
#include "heap/text_table.h"

namespace porthole {

inline constexpr std::string_view redacted_text = "(redacted)";

struct CapturedClass {
  NodeType type;
  NameId name;
  Location definition;
  std::uint32_t usual_size = 0;  // That of its first object.
};

// These two are packed by hand: compilers build bit-fields in memory, and stall on reading them.

struct CapturedNode {
  static CapturedNode object(ClassId class_id, bool has_own_size) {
    return {static_cast<std::uint32_t>(class_id) << 2 | has_own_size};
  }
  static CapturedNode string(NameId text) { return {static_cast<std::uint32_t>(text) << 2 | 3}; }

  bool has_own_size() const { return (packed & 1) != 0; }
  bool is_string() const { return (packed & 2) != 0; }
  std::uint32_t text_or_class() const { return packed >> 2; }

  std::uint32_t packed = 0;
  ObjectId id = ObjectId::None;
  std::uint32_t edge_count = 0;
};

struct CapturedEdge {
  static constexpr std::uint32_t max_name = (1U << 28) - 1;

  CapturedEdge(Label label, std::uint32_t target, bool to_number = false)
      : packed(label.name_or_index << 4 | static_cast<std::uint32_t>(label.type) << 1 | to_number),
        target(target) {}

  bool to_number() const { return (packed & 1) != 0; }
  EdgeType type() const { return static_cast<EdgeType>(packed >> 1 & 7); }
  std::uint32_t name_or_index() const { return packed >> 4; }

  std::uint32_t packed;
  /// An index into `numbers`, or else an AddressKey, which linking turns into a node's ordinal.
  std::uint32_t target;
};

/// Its edges' name quotes ids that are not known until the graph is linked.
struct CapturedEphemeron {
  std::uint32_t table;
  std::uint32_t key;  // Like an edge's target.
  std::uint32_t value;
  NameId name;  // An empty placeholder.
};

/// An edge that is reported apart from the node that it leaves.
struct LooseEdge {
  std::uint32_t from;
  CapturedEdge edge;
};

struct CapturedGraph {
  static constexpr std::uint32_t root = 0;
  static constexpr std::uint32_t gc_roots = 1;

  Column<CapturedNode> nodes;
  Column<std::uint32_t> own_sizes;  // Of the nodes that do not have their class's usual size.
  Column<std::uint32_t> trace_ids;  // One per node, if the outline has a trace tree.
  Column<CapturedEdge> edges;       // In the order of their nodes.
  Column<double> numbers;           // Each becomes a node, after all the others.
  Column<CapturedEphemeron> ephemerons;
  std::vector<CapturedClass> classes;
  TextTable texts;
  bool redacted = false;
  formats::SnapshotOutline outline;

  // Used up by linking.
  NodeIndex index;
  std::vector<AddressKey> globals;
  std::vector<LooseEdge> loose_edges;
  /// Stands in for any object that the host referred to but did not report.
  CapturedNode unreported;
};

/// Resolves addresses to nodes and puts every edge in its place. It needs no VM, so it runs after
/// the pause.
void link(CapturedGraph& graph);

}  // namespace porthole
