#include "formats/heap_snapshot_reader.h"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "formats/json_fields.h"

namespace porthole::formats {
namespace {

using Row = const std::uint64_t*;
using std::to_string;

/// Far above any real heap, and low enough that sums of sizes cannot overflow.
constexpr std::uint64_t max_total = std::uint64_t{1} << 60;

[[noreturn]] void inconsistent(std::string_view problem) {
  throw FormatError("the snapshot is inconsistent: " + std::string(problem));
}

std::uint32_t narrow(std::uint64_t value) {
  if (value > std::numeric_limits<std::uint32_t>::max()) {
    inconsistent(to_string(value) + " is too large for an id or index");
  }
  return value;
}

void add_to_total(std::uint64_t& total, std::uint64_t amount) {
  total += amount;
  if (total > max_total) inconsistent("its sizes add up to more than any heap");
}

template <typename Type>
Type type_at(const std::vector<Type>& types, std::uint64_t index) {
  if (index >= types.size()) inconsistent("type " + to_string(index) + " is not in its meta");
  return types[index];
}

/// Reads a flat list of numbers as rows of `width`.
void read_rows(JsonScanner& json, std::size_t width, std::string_view key, auto on_row) {
  if (!json.enter('[', ']')) return;
  if (width == 0) inconsistent("its meta does not describe \"" + std::string(key) + '"');
  std::vector<std::uint64_t> numbers(width * std::max<std::size_t>(1, 2048 / width));
  for (JsonScanner::Batch batch{}; !batch.is_last;) {
    batch = json.integers(numbers);
    if (batch.count % width != 0) inconsistent('"' + std::string(key) + "\" ends inside a row");
    for (std::size_t start = 0; start < batch.count; start += width) on_row(&numbers[start]);
  }
}

/// Grows towards the size that the header declares, in a few long strides. Reserving all of it at
/// once would let a file of a hundred bytes ask for a hundred gigabytes.
template <typename Item>
void append(std::vector<Item>& items, std::type_identity_t<Item> item, std::size_t declared) {
  if (items.size() == items.capacity() && items.size() < declared) {
    std::size_t capacity = declared;
    while (capacity / 16 > items.size() + 64) capacity /= 16;
    items.reserve(capacity);
  }
  items.push_back(item);
}

void check_count(std::string_view what, std::size_t declared, std::size_t found) {
  if (declared == found) return;
  inconsistent("its header declares " + to_string(declared) + ' ' + std::string(what) + ", but " +
               to_string(found) + " are there");
}

}  // namespace

HeapSnapshotReader::Fields::Fields(cdp::JsonValue meta, std::string_view key) : key_(key) {
  for (const cdp::JsonValue name : array_field(meta, key)) {
    names_.emplace_back(as_string(name, key));
  }
}

std::size_t HeapSnapshotReader::Fields::find(std::string_view name) const {
  return std::ranges::find(names_, name) - names_.begin();
}

std::size_t HeapSnapshotReader::Fields::require(std::string_view name) const {
  const std::size_t column = find(name);
  if (column == width()) inconsistent(std::string(key_) + " lacks \"" + std::string(name) + '"');
  return column;
}

HeapSnapshotReader::HeapSnapshotReader(cdp::JsonValue header)
    : node_fields_(field(header, "meta"), "node_fields"),
      edge_fields_(field(header, "meta"), "edge_fields"),
      location_fields_(field(header, "meta"), "location_fields"),
      function_fields_(field(header, "meta"), "trace_function_info_fields"),
      call_fields_(field(header, "meta"), "trace_node_fields"),
      node_count_(integer_field<std::uint32_t>(header, "node_count")),
      edge_count_(integer_field<std::uint32_t>(header, "edge_count")) {
  if (node_count_ == 0) inconsistent("it has no root node");
  read_types(field(header, "meta"));
}

void HeapSnapshotReader::read_types(cdp::JsonValue meta) {
  const auto names_in = [&](std::string_view key, const Fields& fields) {
    const auto columns = array_field(meta, key);
    const std::size_t column = fields.require("type");
    if (column >= columns.size()) inconsistent(std::string(key) + " lists no types");
    return as_array(columns[column], key);
  };

  auto& known = snapshot_.type_names;
  known.assign(node_type_names().begin(), node_type_names().end());
  for (const cdp::JsonValue value : names_in("node_types", node_fields_)) {
    const std::string_view name = as_string(value, "node_types");
    const std::size_t index = std::ranges::find(known, name) - known.begin();
    if (index > std::numeric_limits<std::uint8_t>::max()) inconsistent("it has too many types");
    if (index == known.size()) known.emplace_back(name);
    node_types_.push_back(static_cast<NodeType>(index));
  }
  for (const cdp::JsonValue value : names_in("edge_types", edge_fields_)) {
    const auto names = edge_type_names();
    const auto found = std::ranges::find(names, as_string(value, "edge_types"));
    edge_types_.push_back(found == names.end() ? EdgeType::Internal
                                               : static_cast<EdgeType>(found - names.begin()));
  }
}

void HeapSnapshotReader::read_section(std::string_view key, JsonScanner& json) {
  using Read = void (HeapSnapshotReader::*)(JsonScanner&);
  constexpr std::pair<std::string_view, Read> sections[] = {
      {"nodes", &HeapSnapshotReader::read_nodes},
      {"edges", &HeapSnapshotReader::read_edges},
      {"locations", &HeapSnapshotReader::read_locations},
      {"trace_function_infos", &HeapSnapshotReader::read_trace_functions},
      {"trace_tree", &HeapSnapshotReader::read_trace_tree},
      {"strings", &HeapSnapshotReader::read_strings}};
  for (const auto& [name, read] : sections) {
    if (name != key) continue;
    if (std::ranges::count(sections_read_, key) > 0) {
      inconsistent("it has \"" + std::string(key) + "\" twice");
    }
    sections_read_.emplace_back(key);
    (this->*read)(json);
    return;
  }
  json.skip_value();
}

void HeapSnapshotReader::read_nodes(JsonScanner& json) {
  const Fields& fields = node_fields_;
  const std::size_t width = fields.width();
  const std::size_t type = fields.require("type");
  const std::size_t name = fields.require("name");
  const std::size_t id = fields.require("id");
  const std::size_t size = fields.require("self_size");
  const std::size_t edges = fields.require("edge_count");
  const std::size_t call = fields.find("trace_node_id");
  const std::size_t detached = fields.find("detachedness");

  HeapSnapshot& out = snapshot_;
  read_rows(json, width, "nodes", [&](Row row) {
    add_to_total(out.total_size, row[size]);
    append(out.node_types, type_at(node_types_, row[type]), node_count_);
    append(out.node_names, narrow(row[name]), node_count_);
    append(out.node_ids, narrow(row[id]), node_count_);
    if (row[size] >= HeapSnapshot::huge) out.huge_sizes.emplace(out.node_sizes.size(), row[size]);
    append(out.node_sizes, std::min<std::uint64_t>(row[size], HeapSnapshot::huge), node_count_);
    append(out.first_edge, narrow(out.first_edge.back() + row[edges]), node_count_ + 1ULL);
    if (call < width) append(out.node_calls, narrow(row[call]), node_count_);
    if (detached < width) {
      append(out.detachedness, static_cast<Detachedness>(row[detached] % 4), node_count_);
    }
  });
}

NodeIndex HeapSnapshotReader::node_at(std::uint64_t offset) const {
  const std::uint64_t node = offset / node_fields_.width();
  if (node >= node_count_ || node * node_fields_.width() != offset) {
    inconsistent("it refers to offset " + to_string(offset) + ", where no node starts");
  }
  return node;
}

void HeapSnapshotReader::read_edges(JsonScanner& json) {
  const std::size_t type = edge_fields_.require("type");
  const std::size_t label = edge_fields_.require("name_or_index");
  const std::size_t target = edge_fields_.require("to_node");
  read_rows(json, edge_fields_.width(), "edges", [&](Row row) {
    append(snapshot_.edge_types, type_at(edge_types_, row[type]), edge_count_);
    append(snapshot_.edge_labels, narrow(row[label]), edge_count_);
    append(snapshot_.edge_targets, node_at(row[target]), edge_count_);
  });
}

void HeapSnapshotReader::read_locations(JsonScanner& json) {
  const Fields& fields = location_fields_;
  if (fields.width() == 0) return read_rows(json, 0, "locations", [](Row) {});
  const std::size_t node = fields.require("object_index");
  const std::size_t script = fields.require("script_id");
  const std::size_t line = fields.require("line");
  const std::size_t column = fields.require("column");
  read_rows(json, fields.width(), "locations", [&](Row row) {
    append(snapshot_.locations,
           {node_at(row[node]), narrow(row[script]), narrow(row[line]), narrow(row[column])},
           node_count_);
  });
}

void HeapSnapshotReader::read_trace_functions(JsonScanner& json) {
  const Fields& fields = function_fields_;
  read_rows(json, fields.width(), "trace_function_infos", [&](Row row) {
    const auto get = [&](std::string_view name) { return narrow(row[fields.require(name)]); };
    snapshot_.trace_functions.push_back(
        {get("name"), get("script_name"), get("script_id"), get("line"), get("column")});
  });
}

void HeapSnapshotReader::read_trace_tree(JsonScanner& json) {
  if (!json.enter('[', ']')) return;
  const Fields& fields = call_fields_;
  const std::size_t children = fields.require("children");
  if (children + 1 != fields.width()) inconsistent("trace_node_fields does not end in children");

  std::vector<std::uint64_t> row(fields.width() + 1);  // A missing column reads as 0.
  std::vector<std::uint32_t> ancestors;
  std::uint64_t total = 0;
  while (true) {
    for (std::size_t column = 0; column < children; ++column) {
      row[column] = json.integer();
      json.expect(',');
    }
    const HeapSnapshot::Call call{.function = narrow(row[fields.require("function_info_index")]),
                                  .parent = ancestors.empty() ? 0 : ancestors.back(),
                                  .line = narrow(row[fields.find("line")]),
                                  .count = row[fields.find("count")],
                                  .size = row[fields.find("size")]};
    add_to_total(total, call.count + call.size);
    call_ids_.push_back(narrow(row[fields.require("id")]));
    snapshot_.calls.push_back(call);
    if (json.enter('[', ']')) {
      ancestors.push_back(snapshot_.calls.size() - 1);
      continue;
    }
    for (; !json.more(']'); ancestors.pop_back()) {
      if (ancestors.empty()) return;
    }
  }
}

void HeapSnapshotReader::read_strings(JsonScanner& json) {
  json.for_each_item([&] {
    json.append_string(snapshot_.text);
    snapshot_.string_starts.push_back(snapshot_.text.size());
  });
}

void HeapSnapshotReader::check_strings() const {
  const std::size_t count = snapshot_.string_starts.size() - 1;
  const auto check = [&](std::uint32_t index) {
    if (index < count) return;
    inconsistent("it refers to string " + to_string(index) + " but has only " + to_string(count));
  };
  std::ranges::for_each(snapshot_.node_names, check);
  for (EdgeIndex edge = 0; edge < edge_count_; ++edge) {
    if (!is_indexed(snapshot_.edge_types[edge])) check(snapshot_.edge_labels[edge]);
  }
  for (const TraceFunction& function : snapshot_.trace_functions) {
    check(function.name);
    check(function.script_name);
  }
}

void HeapSnapshotReader::resolve_calls() {
  if (snapshot_.calls.empty()) {
    snapshot_.node_calls = std::vector<std::uint32_t>();
    return;
  }
  std::unordered_map<std::uint32_t, std::uint32_t> call_with_id;
  for (std::uint32_t call = 0; call < snapshot_.calls.size(); ++call) {
    if (snapshot_.calls[call].function >= snapshot_.trace_functions.size()) {
      inconsistent("its trace tree refers to a function that is not there");
    }
    call_with_id.emplace(call_ids_[call], call);
  }
  for (std::uint32_t& call : snapshot_.node_calls) {
    const auto found = call == 0 ? call_with_id.end() : call_with_id.find(call);
    call = found == call_with_id.end() ? 0 : found->second;
  }
}

HeapSnapshot HeapSnapshotReader::finish() && {
  check_count("nodes", node_count_, snapshot_.node_types.size());
  check_count("edges", edge_count_, snapshot_.edge_types.size());
  if (snapshot_.first_edge.back() != edge_count_) {
    inconsistent("its nodes claim " + to_string(snapshot_.first_edge.back()) + " edges, but " +
                 to_string(edge_count_) + " are there");
  }
  check_strings();
  resolve_calls();
  return std::move(snapshot_);
}

}  // namespace porthole::formats
