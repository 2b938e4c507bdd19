#include "formats/heap_snapshot_writer.h"

#include <rapidjson/internal/itoa.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "cdp/json_writer.h"

namespace porthole::formats {
namespace {

// What follows each section. DevTools scans for these keys in this order.
constexpr std::array<std::string_view, 8> section_ends = {",\n\"nodes\":[",
                                                          "],\n\"edges\":[",
                                                          "],\n\"trace_function_infos\":[",
                                                          "],\n\"trace_tree\":[",
                                                          "],\n\"samples\":[",
                                                          "],\n\"locations\":[",
                                                          "],\n\"strings\":[",
                                                          "]}\n"};

constexpr std::size_t rows_per_step = 128;
constexpr std::size_t max_digits = 20;
constexpr std::size_t max_fields = 6;

// Half of a snapshot's time goes here, and RapidJSON's conversion is twice as fast as to_chars.
[[gnu::always_inline, gnu::flatten]] inline char* put_number(char* cursor, std::uint64_t number) {
  *cursor++ = ',';
  return number >> 32 == 0 ? rapidjson::internal::u32toa(number, cursor)
                           : std::to_chars(cursor, cursor + max_digits, number).ptr;
}

/// Writes each number after a comma.
[[gnu::always_inline]] inline char* put(char* cursor, auto... numbers) {
  ((cursor = put_number(cursor, numbers)), ...);
  return cursor;
}

void write_names(cdp::JsonWriter& json, std::span<const std::string_view> names) {
  json.begin_array();
  for (const std::string_view name : names) json.value(name);
  json.end_array();
}

void write_fields(cdp::JsonWriter& json, std::string_view key,
                  std::initializer_list<std::string_view> names) {
  json.key(key);
  write_names(json, names);
}

}  // namespace

bool HeapSnapshotWriter::write(std::string& out, std::size_t bytes) {
  if (section_ == Section::End) return false;
  const std::size_t limit = out.size() + bytes;
  do {
    if (write_rows(out)) continue;
    write_text(out, section_ends[static_cast<std::size_t>(section_)]);
    section_ = static_cast<Section>(static_cast<int>(section_) + 1);
    written_ = 0;
  } while (section_ != Section::End && out.size() < limit);
  return true;
}

template <typename Row, typename Fields>
bool HeapSnapshotWriter::write_numbers(std::string& out, std::span<const Row> rows, Fields fields) {
  std::array<char, rows_per_step * max_fields*(max_digits + 1)> text;
  for (std::size_t first = 0; first < rows.size(); first += rows_per_step) {
    const auto step = rows.subspan(first, std::min(rows_per_step, rows.size() - first));
    char* end = text.data();
    for (const Row& row : step) end = fields(end, row);
    const char* begin = text.data() + (written_ == 0 ? 1 : 0);  // No comma before the first.
    out.append(begin, end - begin);
    written_ += step.size();
  }
  return !rows.empty();
}

template <typename Row>
std::span<const Row> HeapSnapshotWriter::next_of(const std::vector<Row>& rows) const {
  return std::span(rows).subspan(written_, std::min(rows_per_step, rows.size() - written_));
}

bool HeapSnapshotWriter::write_rows(std::string& out) {
  switch (section_) {
    case Section::Head: write_text(out, head()); return false;
    case Section::Nodes:
      return write_numbers(out, rows_.next_nodes(), [this](char* cursor, const NodeRow& node) {
        cursor = put(cursor, static_cast<unsigned>(node.type), node.name, node.id, node.self_size,
                     node.edge_count);
        return traced() ? put(cursor, node.trace_node_id) : cursor;
      });
    case Section::Edges:
      return write_numbers(out, rows_.next_edges(), [this](char* cursor, const EdgeRow& edge) {
        return put(cursor, static_cast<unsigned>(edge.type), edge.name_or_index,
                   node_offset(edge.to_node));
      });
    case Section::TraceFunctions:
      return write_numbers(out, next_of(outline_.trace_functions),
                           [this](char* cursor, const TraceFunction& function) {
                             const std::size_t id = &function - outline_.trace_functions.data();
                             return put(cursor, id, function.name, function.script_name,
                                        function.script_id, function.line, function.column);
                           });
    case Section::TraceTree: return write_trace_node(out);
    case Section::Samples:
      return write_numbers(out, next_of(outline_.samples),
                           [](char* cursor, const TimelineSample& sample) {
                             return put(cursor, sample.timestamp_us, sample.last_assigned_id);
                           });
    case Section::Locations:
      return write_numbers(
          out, rows_.next_locations(), [this](char* cursor, const LocationRow& row) {
            return put(cursor, node_offset(row.node), row.script_id, row.line, row.column);
          });
    case Section::Strings: return write_string(out);
    case Section::End: break;
  }
  return false;
}

// A node is its fields and then a list, which holds the same for each child.
bool HeapSnapshotWriter::write_trace_node(std::string& out) {
  const std::vector<TraceNode>& tree = outline_.trace_tree;
  if (written_ == tree.size()) return false;
  const TraceNode& node = tree[written_];
  const bool first_child = written_ == 0 || tree[written_ - 1].depth < node.depth;
  std::array<char, max_fields*(max_digits + 1)> text;
  char* end = put(text.data(), node.id, node.function, node.count, node.size, node.line);
  out.append(text.data() + (first_child ? 1 : 0), end).append(",[");
  const std::uint32_t next_depth = ++written_ < tree.size() ? tree[written_].depth : 0;
  out.append(node.depth + 1 - next_depth, ']');
  return true;
}

bool HeapSnapshotWriter::write_string(std::string& out) {
  const std::optional<std::string_view> text = rows_.next_string();
  if (!text) return false;
  const std::string_view quote = framing_ == Framing::File ? "\"" : "\\\"";
  if (written_++ != 0) out += ',';
  out += quote;
  const std::size_t start = out.size();
  cdp::append_escaped(out, *text);
  // Every escape lengthens the text, so text of the same length has none to escape again.
  if (framing_ == Framing::JsonString && out.size() - start != text->size()) {
    scratch_.assign(out, start);
    out.resize(start);
    cdp::append_escaped(out, scratch_);
  }
  out += quote;
  return true;
}

void HeapSnapshotWriter::write_text(std::string& out, std::string_view json) const {
  if (framing_ == Framing::File) {
    out += json;
  } else {
    cdp::append_escaped(out, json);
  }
}

std::string HeapSnapshotWriter::head() const {
  std::vector<std::string_view> node_fields = {"type", "name", "id", "self_size", "edge_count"};
  if (traced()) node_fields.emplace_back("trace_node_id");

  std::string text;
  cdp::JsonWriter json(text);
  json.begin_object();
  json.begin_object("snapshot");
  json.begin_object("meta");
  json.key("node_fields");
  write_names(json, node_fields);
  json.begin_array("node_types");
  write_names(json, node_type_names());
  json.value("string");
  for (std::size_t field = 2; field < node_fields.size(); ++field) json.value("number");
  json.end_array();
  write_fields(json, "edge_fields", {"type", "name_or_index", "to_node"});
  json.begin_array("edge_types");
  write_names(json, edge_type_names());
  json.value("string_or_number");
  json.value("node");
  json.end_array();
  write_fields(json, "trace_function_info_fields",
               {"function_id", "name", "script_name", "script_id", "line", "column"});
  write_fields(json, "trace_node_fields",
               {"id", "function_info_index", "count", "size", "line", "children"});
  write_fields(json, "sample_fields", {"timestamp_us", "last_assigned_id"});
  write_fields(json, "location_fields", {"object_index", "script_id", "line", "column"});
  json.end_object();
  json.member("node_count", outline_.node_count);
  json.member("edge_count", outline_.edge_count);
  json.member("trace_function_count", outline_.trace_functions.size());
  json.end_object();
  return text;
}

}  // namespace porthole::formats
