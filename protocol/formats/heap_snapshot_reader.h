// Builds a HeapSnapshot from the sections of a file, laid out as the file's own `meta` says.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "cdp/json_document.h"
#include "formats/heap_snapshot.h"
#include "formats/json_scanner.h"

namespace porthole::formats {

/// Throws FormatError.
class HeapSnapshotReader {
 public:
  /// `header` is the value of the file's "snapshot" key.
  explicit HeapSnapshotReader(cdp::JsonValue header);

  /// Reads the value of any other top-level key. They may come in any order.
  void read_section(std::string_view key, JsonScanner& json);

  /// Checks that the sections agree with each other and with the header.
  HeapSnapshot finish() &&;

 private:
  /// The names of a table's columns.
  class Fields {
   public:
    Fields(cdp::JsonValue meta, std::string_view key);
    std::size_t width() const { return names_.size(); }
    /// Gives width() if there is no such column.
    std::size_t find(std::string_view name) const;
    std::size_t require(std::string_view name) const;

   private:
    std::string_view key_;
    std::vector<std::string> names_;
  };

  void read_types(cdp::JsonValue meta);
  void read_nodes(JsonScanner& json);
  void read_edges(JsonScanner& json);
  void read_locations(JsonScanner& json);
  void read_trace_functions(JsonScanner& json);
  void read_trace_tree(JsonScanner& json);
  void read_strings(JsonScanner& json);
  NodeIndex node_at(std::uint64_t offset) const;
  void check_strings() const;
  void resolve_calls();

  Fields node_fields_;
  Fields edge_fields_;
  Fields location_fields_;
  Fields function_fields_;
  Fields call_fields_;
  std::uint32_t node_count_;
  std::uint32_t edge_count_;
  std::vector<NodeType> node_types_;  // By the file's own numbering.
  std::vector<EdgeType> edge_types_;
  std::vector<std::uint32_t> call_ids_;
  std::vector<std::string> sections_read_;
  HeapSnapshot snapshot_;
};

}  // namespace porthole::formats
