#include "formats/profile_readers.h"

#include <charconv>
#include <map>
#include <string>
#include <tuple>
#include <unordered_map>

#include "formats/byte_source.h"
#include "formats/json_fields.h"

namespace porthole::formats {
namespace {

using cdp::JsonValue;
using IndexById = std::unordered_map<std::int64_t, std::uint32_t>;

[[noreturn]] void inconsistent(std::string_view problem) {
  throw FormatError("the profile is inconsistent: " + std::string(problem));
}

std::uint32_t index_of(const IndexById& indexes, std::int64_t id) {
  const auto found = indexes.find(id);
  if (found == indexes.end()) inconsistent("there is no node " + std::to_string(id));
  return found->second;
}

/// Stores each distinct function once, however many nodes name it.
class FrameTable {
 public:
  explicit FrameTable(std::vector<CallFrame>& frames) : frames_(frames) {}

  std::uint32_t add(JsonValue node) {
    const JsonValue json = field(node, "callFrame");
    const std::string_view name = as_string(field(json, "functionName"), "functionName");
    const std::string_view url = json.find("url") ? as_string(field(json, "url"), "url") : "";
    const std::uint32_t script = script_id(json);
    const std::int32_t line = position(json, "lineNumber");
    const std::int32_t column = position(json, "columnNumber");
    const auto [entry, is_new] =
        indexes_.try_emplace({line, column, script, name, url}, frames_.size());
    if (is_new) frames_.push_back({std::string(name), std::string(url), script, line, column});
    return entry->second;
  }

 private:
  static std::int32_t position(JsonValue frame, std::string_view name) {
    constexpr std::int32_t max = std::numeric_limits<std::int32_t>::max() - 1;
    const auto value = frame.find(name);
    return value ? as_integer(*value, name, -1, max) : -1;
  }

  /// The protocol sends a string, but DevTools saves a number.
  static std::uint32_t script_id(JsonValue frame) {
    const auto value = frame.find("scriptId");
    if (!value) return 0;
    if (value->kind() != cdp::JsonKind::String)
      return as_integer<std::uint32_t>(*value, "scriptId");
    std::uint32_t id = 0;
    std::from_chars(value->string().data(), value->string().data() + value->string().size(), id);
    return id;
  }

  using Key =
      std::tuple<std::int32_t, std::int32_t, std::uint32_t, std::string_view, std::string_view>;
  std::vector<CallFrame>& frames_;
  std::map<Key, std::uint32_t> indexes_;
};

/// Reads the nodes so that each follows its parent, and returns where each id went.
IndexById read_cpu_nodes(JsonValue json, CpuProfile& profile) {
  const std::vector<JsonValue> nodes = array_field(json, "nodes");
  if (nodes.empty()) inconsistent("it has no root node");
  IndexById position_of;
  for (const JsonValue node : nodes) {
    const auto id = integer_field<std::int64_t>(node, "id");
    if (!position_of.emplace(id, position_of.size()).second) {
      inconsistent("two nodes have id " + std::to_string(id));
    }
  }

  IndexById index_of_id;
  FrameTable frames(profile.frames);
  std::vector<std::pair<JsonValue, std::uint32_t>> pending{{nodes.front(), 0}};
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    const std::uint32_t index = profile.nodes.size();
    if (!index_of_id.emplace(integer_field<std::int64_t>(node, "id"), index).second) {
      inconsistent("its nodes do not form a tree");
    }
    profile.nodes.push_back({.frame = frames.add(node), .parent = parent});
    for (const JsonValue line : array_field(node, "positionTicks")) {
      // V8 gives line 0 or -1 to ticks that it cannot place.
      const std::uint32_t number = std::max(0, integer_field<std::int32_t>(line, "line"));
      profile.nodes.back().lines.push_back({number, integer_field<std::uint32_t>(line, "ticks")});
    }
    const std::vector<JsonValue> children = array_field(node, "children");
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      const auto id = as_integer<std::int64_t>(*child, "children");
      pending.emplace_back(nodes[index_of(position_of, id)], index);
    }
  }
  if (profile.nodes.size() != nodes.size()) inconsistent("some nodes are not below its root");
  return index_of_id;
}

}  // namespace

CpuProfile read_cpu_profile(JsonValue json) {
  CpuProfile profile;
  const IndexById indexes = read_cpu_nodes(json, profile);
  profile.start_us = integer_field<std::int64_t>(json, "startTime");
  profile.end_us = integer_field<std::int64_t>(json, "endTime");

  const std::vector<JsonValue> samples = as_array(field(json, "samples"), "samples");
  const std::vector<JsonValue> deltas = as_array(field(json, "timeDeltas"), "timeDeltas");
  if (samples.size() != deltas.size()) inconsistent("samples and timeDeltas differ in length");
  profile.samples.reserve(samples.size());
  std::int64_t time = profile.start_us;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    time += as_integer<std::int64_t>(deltas[i], "timeDeltas");
    if (std::abs(time) > max_json_integer) inconsistent("its times are out of range");
    const auto id = as_integer<std::int64_t>(samples[i], "samples");
    profile.samples.push_back({index_of(indexes, id), time});
  }
  return profile;
}

HeapProfile read_heap_profile(JsonValue json) {
  HeapProfile profile;
  IndexById indexes;
  FrameTable frames(profile.frames);
  std::uint64_t total = 0;
  std::vector<std::pair<JsonValue, std::uint32_t>> pending{{field(json, "head"), 0}};
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    const std::uint32_t index = profile.nodes.size();
    if (node.find("id")) indexes.emplace(integer_field<std::int64_t>(node, "id"), index);
    const auto size = integer_field<std::uint64_t>(node, "selfSize");
    total += size;
    if (total > max_json_integer) inconsistent("its sizes add up to more than any heap");
    profile.nodes.push_back({frames.add(node), parent, size});
    const std::vector<JsonValue> children = array_field(node, "children");
    for (auto child = children.rbegin(); child != children.rend(); ++child) {
      pending.emplace_back(*child, index);
    }
  }
  for (const JsonValue sample : array_field(json, "samples")) {
    // V8 lists samples taken while it was building the tree, whose nodes are not in it.
    const auto node = indexes.find(integer_field<std::int64_t>(sample, "nodeId"));
    if (node == indexes.end()) continue;
    profile.samples.push_back({node->second, integer_field<std::uint64_t>(sample, "size"),
                               integer_field<std::uint64_t>(sample, "ordinal")});
  }
  return profile;
}

}  // namespace porthole::formats
