// Turns a captured graph into a snapshot's text. It needs no VM, so any thread may run it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "cdp/number_text.h"
#include "formats/heap_snapshot_writer.h"
#include "heap/captured_graph.h"

namespace porthole {

class SnapshotStream final : private formats::SnapshotRows {
 public:
  using Framing = formats::HeapSnapshotWriter::Framing;

  SnapshotStream(std::unique_ptr<CapturedGraph> graph, Framing framing);

  /// Appends the next chunk, or returns false at the end.
  bool write(std::string& out);

 private:
  static constexpr std::size_t chunk_bytes = std::size_t{256} << 10;
  static constexpr std::size_t batch_size = 512;

  std::span<const formats::NodeRow> next_nodes() override;
  std::span<const formats::EdgeRow> next_edges() override;
  std::span<const formats::LocationRow> next_locations() override;
  std::optional<std::string_view> next_string() override;

  /// Without its own size, if it has one.
  formats::NodeRow node_row(std::size_t ordinal) const;
  std::string_view ephemeron_name(const CapturedEphemeron& entry);
  void append_description(std::uint32_t ordinal);

  std::unique_ptr<CapturedGraph> graph_;
  formats::HeapSnapshotWriter writer_;
  bool linked_ = false;

  std::size_t next_node_ = 0;
  std::size_t next_own_size_ = 0;
  std::size_t next_edge_ = 0;
  std::size_t next_located_ = 0;
  std::uint32_t next_text_ = 0;
  std::size_t next_ephemeron_ = 0;
  std::size_t next_number_ = 0;
  TextTable::Reader texts_;

  std::array<formats::NodeRow, batch_size> node_rows_;
  std::array<formats::EdgeRow, batch_size> edge_rows_;
  std::array<formats::LocationRow, batch_size> location_rows_;
  std::optional<cdp::NumberText> number_;
  std::string scratch_;
  std::string pair_name_;
};

}  // namespace porthole
