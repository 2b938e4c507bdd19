#include "heap/snapshot_stream.h"

#include <algorithm>

#include "heap/offheap_ids.h"

namespace porthole {
namespace {

// The public enums have the file's values, and convert by a cast.
static_assert(static_cast<int>(NodeType::Shape) ==
              static_cast<int>(formats::NodeType::ObjectShape));
static_assert(static_cast<int>(EdgeType::Weak) == static_cast<int>(formats::EdgeType::Weak));

}  // namespace

SnapshotStream::SnapshotStream(std::unique_ptr<CapturedGraph> graph, Framing framing)
    : graph_(std::move(graph)), writer_(graph_->outline, *this, framing), texts_(graph_->texts) {}

bool SnapshotStream::write(std::string& out) {
  if (!linked_) link(*graph_);
  linked_ = true;
  return writer_.write(out, chunk_bytes);
}

inline formats::NodeRow SnapshotStream::node_row(std::size_t ordinal) const {
  if (ordinal >= graph_->nodes.size()) {
    const auto index = static_cast<std::uint32_t>(ordinal - graph_->nodes.size());
    return {.type = formats::NodeType::Number,
            .name = graph_->texts.size() + index,
            .id = static_cast<std::uint32_t>(OffheapIds::number(index))};
  }
  const CapturedNode& node = graph_->nodes[ordinal];
  formats::NodeRow row{.type = formats::NodeType::String,
                       .name = node.text_or_class(),
                       .id = static_cast<std::uint32_t>(node.id),
                       .edge_count = node.edge_count};
  if (!node.is_string()) {
    const CapturedClass& node_class = graph_->classes[node.text_or_class()];
    row.type = static_cast<formats::NodeType>(node_class.type);
    row.name = static_cast<std::uint32_t>(node_class.name);
    row.self_size = node_class.usual_size;
  }
  if (graph_->trace_ids.size() != 0) row.trace_node_id = graph_->trace_ids[ordinal];
  return row;
}

std::span<const formats::NodeRow> SnapshotStream::next_nodes() {
  const std::size_t count = std::min(batch_size, graph_->outline.node_count - next_node_);
  for (std::size_t i = 0; i < count; ++i, ++next_node_) {
    node_rows_[i] = node_row(next_node_);
    if (next_node_ < graph_->nodes.size() && graph_->nodes[next_node_].has_own_size()) {
      node_rows_[i].self_size = graph_->own_sizes[next_own_size_++];
    }
  }
  return {node_rows_.data(), count};
}

std::span<const formats::EdgeRow> SnapshotStream::next_edges() {
  const std::size_t count = std::min(batch_size, graph_->outline.edge_count - next_edge_);
  const auto first_number = static_cast<std::uint32_t>(graph_->nodes.size());
  for (std::size_t i = 0; i < count; ++i) {
    const CapturedEdge& edge = graph_->edges[next_edge_ + i];
    edge_rows_[i] = {static_cast<formats::EdgeType>(edge.type()), edge.name_or_index(),
                     edge.target + (edge.to_number() ? first_number : 0)};
  }
  next_edge_ += count;
  if (count == 0) graph_->edges.clear();
  return {edge_rows_.data(), count};
}

std::span<const formats::LocationRow> SnapshotStream::next_locations() {
  std::size_t count = 0;
  for (; next_located_ < graph_->nodes.size() && count < batch_size; ++next_located_) {
    const CapturedNode& node = graph_->nodes[next_located_];
    if (node.is_string()) continue;
    const Location& place = graph_->classes[node.text_or_class()].definition;
    if (place.script == ScriptId::None) continue;
    location_rows_[count++] = {static_cast<std::uint32_t>(next_located_),
                               static_cast<std::uint32_t>(place.script),
                               std::max(place.line, 1U) - 1, std::max(place.column, 1U) - 1};
  }
  return {location_rows_.data(), count};
}

std::optional<std::string_view> SnapshotStream::next_string() {
  if (!texts_.done()) {
    const Text text = texts_.next();
    const NameId name{next_text_++};
    const bool is_placeholder = next_ephemeron_ < graph_->ephemerons.size() &&
                                graph_->ephemerons[next_ephemeron_].name == name;
    return is_placeholder ? ephemeron_name(graph_->ephemerons[next_ephemeron_++])
                          : to_wtf8(text, scratch_);
  }
  if (next_number_ == graph_->numbers.size()) return std::nullopt;
  number_.emplace(graph_->numbers[next_number_++]);
  return graph_->redacted ? redacted_text : number_->view();
}

// DevTools matches this wording, and then lets the key dominate the value.
std::string_view SnapshotStream::ephemeron_name(const CapturedEphemeron& entry) {
  pair_name_ = "1 / part of key (";
  append_description(entry.key);
  pair_name_ += ") -> value (";
  append_description(entry.value);
  pair_name_ += ") pair in WeakMap (table @";
  pair_name_ += std::to_string(node_row(entry.table).id);
  return pair_name_ += ')';
}

void SnapshotStream::append_description(std::uint32_t ordinal) {
  const formats::NodeRow node = node_row(ordinal);
  const std::size_t start = pair_name_.size();
  pair_name_ += node.type == formats::NodeType::String
                    ? "string"
                    : to_wtf8(graph_->texts[node.name], scratch_);
  const auto is_line_break = [](char c) { return c == '\n' || c == '\r'; };
  std::replace_if(pair_name_.begin() + start, pair_name_.end(), is_line_break, ' ');
  pair_name_ += " @";
  pair_name_ += std::to_string(node.id);
}

}  // namespace porthole
