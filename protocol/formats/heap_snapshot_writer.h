// Writes a .heapsnapshot a piece at a time, so that its text never exists whole.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/heap_snapshot_schema.h"

namespace porthole::formats {

struct NodeRow {
  NodeType type;
  std::uint32_t name;
  std::uint32_t id;
  std::uint32_t self_size;
  std::uint32_t edge_count;
  std::uint32_t trace_node_id;
};

struct EdgeRow {
  EdgeType type;
  std::uint32_t name_or_index;
  std::uint32_t to_node;  // An ordinal; the writer scales it.
};

struct LocationRow {
  std::uint32_t node;
  std::uint32_t script_id;
  std::uint32_t line;  // From 0.
  std::uint32_t column;
};

struct TraceFunction {
  std::uint32_t name;
  std::uint32_t script_name;
  std::uint32_t script_id;
  std::uint32_t line;  // Of the definition, from 1.
  std::uint32_t column;
};

struct TraceNode {
  std::uint32_t id;
  std::uint32_t depth;  // The root's is 0.
  std::uint32_t function;
  std::uint32_t line;  // That allocated, from 1. Porthole's addition; DevTools ignores it.
  std::uint64_t count;
  std::uint64_t size;
};

struct TimelineSample {
  std::uint64_t timestamp_us;
  std::uint32_t last_assigned_id;
};

/// The parts of a snapshot that do not grow with the heap.
struct SnapshotOutline {
  std::size_t node_count = 0;
  std::size_t edge_count = 0;
  std::vector<TraceFunction> trace_functions;
  std::vector<TraceNode> trace_tree;  // In preorder. If empty, nodes have no trace_node_id.
  std::vector<TimelineSample> samples;
};

/// Supplies the parts that do. Each call gives the next few rows, valid until the next call, and
/// none at the end.
class SnapshotRows {
 public:
  virtual std::span<const NodeRow> next_nodes() = 0;
  virtual std::span<const EdgeRow> next_edges() = 0;
  virtual std::span<const LocationRow> next_locations() = 0;
  virtual std::optional<std::string_view> next_string() = 0;

 protected:
  ~SnapshotRows() = default;
};

class HeapSnapshotWriter {
 public:
  enum class Framing : std::uint8_t {
    File,
    /// Escaped to stand inside a JSON string. Nearly all of a snapshot is digits, so this saves a
    /// pass over it.
    JsonString,
  };

  HeapSnapshotWriter(const SnapshotOutline& outline, SnapshotRows& rows, Framing framing)
      : outline_(outline), rows_(rows), framing_(framing) {}

  /// Appends about `bytes` more, never ending inside a character. Returns false, and appends
  /// nothing, once the snapshot is complete.
  bool write(std::string& out, std::size_t bytes);

 private:
  enum class Section : std::uint8_t {
    Head,
    Nodes,
    Edges,
    TraceFunctions,
    TraceTree,
    Samples,
    Locations,
    Strings,
    End,
  };

  bool write_rows(std::string& out);
  bool write_trace_node(std::string& out);
  bool write_string(std::string& out);
  void write_text(std::string& out, std::string_view json) const;
  template <typename Row, typename Fields>
  bool write_numbers(std::string& out, std::span<const Row> rows, Fields fields);
  template <typename Row>
  std::span<const Row> next_of(const std::vector<Row>& rows) const;

  std::string head() const;
  bool traced() const { return !outline_.trace_tree.empty(); }
  std::uint64_t node_offset(std::uint64_t ordinal) const { return ordinal * (traced() ? 6 : 5); }

  const SnapshotOutline& outline_;
  SnapshotRows& rows_;
  Framing framing_;
  Section section_ = Section::Head;
  std::size_t written_ = 0;  // Rows of this section.
  std::string scratch_;
};

}  // namespace porthole::formats
