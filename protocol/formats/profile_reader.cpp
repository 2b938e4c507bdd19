#include "formats/profile_reader.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <string>
#include <utility>

#include "formats/json_fields.h"

namespace porthole::formats {
namespace {

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
constexpr std::int32_t max_position = std::numeric_limits<std::int32_t>::max() - 1;

[[noreturn]] void inconsistent(std::string_view problem) {
  throw FormatError("the profile is inconsistent: " + std::string(problem));
}

template <typename Value>
Value& required(std::optional<Value>& member, std::string_view key) {
  if (!member) throw FormatError('"' + std::string(key) + "\" is missing");
  return *member;
}

std::uint32_t read_count(JsonScanner& json) { return json.number(0, none); }
std::uint64_t read_size(JsonScanner& json) { return json.number(0, max_json_integer); }
std::int64_t read_time(JsonScanner& json) {
  return json.number(-max_json_integer, max_json_integer);
}

/// The protocol sends a string, but DevTools saves a number.
std::uint32_t read_script_id(JsonScanner& json) {
  if (json.peek() != '"') return read_count(json);
  std::string text;
  json.append_string(text);
  std::uint32_t id = 0;
  std::from_chars(text.data(), text.data() + text.size(), id);
  return id;
}

CpuProfile::LineTicks read_line_ticks(JsonScanner& json) {
  CpuProfile::LineTicks result;
  json.for_each_member([&](std::string_view key) {
    if (key == "line") {
      // V8 gives line 0 or -1 to ticks that it cannot place.
      result.line = std::max<std::int64_t>(0, json.number(-max_position, max_position));
    } else if (key == "ticks") {
      result.ticks = read_count(json);
    } else {
      json.skip_value();
    }
  });
  return result;
}

}  // namespace

std::size_t ProfileReader::HashFrame::operator()(const CallFrame& frame) const {
  std::size_t hash = std::hash<std::string>()(frame.function_name);
  for (const std::size_t part : {std::hash<std::string>()(frame.url), std::size_t{frame.script_id},
                                 std::size_t{frame.line + 1U}, std::size_t{frame.column + 1U}}) {
    hash = hash * 1'000'003 + part;
  }
  return hash;
}

bool ProfileReader::read_member(std::string_view key, JsonScanner& json) {
  if (key == "head" && json.peek() == '{') {
    read_heap_tree(json);
  } else if (key == "samples") {
    sampled_ids_.emplace();
    json.for_each_item([&] { read_sample(json); });
  } else if (key == "timeDeltas") {
    json.for_each_item(
        [&json, &deltas = time_deltas_.emplace()] { deltas.push_back(read_time(json)); });
  } else if (key == "startTime" && json.peek() != '"') {
    start_us_ = read_time(json);
  } else if (key == "endTime" && json.peek() != '"') {
    end_us_ = read_time(json);
  } else {
    return false;
  }
  return true;
}

// Stores each distinct function once, however many nodes name it.
std::uint32_t ProfileReader::read_frame(JsonScanner& json) {
  frame_.function_name.clear();
  frame_.url.clear();
  frame_.script_id = 0;
  frame_.line = frame_.column = -1;
  json.for_each_member([&](std::string_view key) {
    if (key == "functionName") {
      json.read_string(frame_.function_name);
    } else if (key == "url") {
      json.read_string(frame_.url);
    } else if (key == "scriptId") {
      frame_.script_id = read_script_id(json);
    } else if (key == "lineNumber") {
      frame_.line = static_cast<std::int32_t>(json.number(-1, max_position));
    } else if (key == "columnNumber") {
      frame_.column = static_cast<std::int32_t>(json.number(-1, max_position));
    } else {
      json.skip_value();
    }
  });
  const auto [entry, is_new] = frame_indexes_.try_emplace(frame_, frames_.size());
  if (is_new) frames_.push_back(frame_);
  return entry->second;
}

void ProfileReader::read_cpu_nodes(JsonScanner& json) {
  if (is_heap_profile() || !cpu_nodes_.empty()) inconsistent("it has two trees");
  for (bool has_node = true; has_node; has_node = json.more(']')) read_cpu_node(json);
}

void ProfileReader::read_cpu_node(JsonScanner& json) {
  CpuNode node{.frame = none, .first_child = child_ids_.size()};
  std::optional<std::uint32_t> id;
  json.for_each_member([&](std::string_view key) {
    if (key == "id" && json.peek() != '"') {
      id = read_count(json);
    } else if (key == "callFrame") {
      node.frame = read_frame(json);
    } else if (key == "children") {
      json.for_each_item([&] { child_ids_.push_back(read_count(json)); });
    } else if (key == "positionTicks") {
      json.for_each_item([&] { node.lines.push_back(read_line_ticks(json)); });
    } else {
      json.skip_value();
    }
  });
  if (node.frame == none) throw FormatError("\"callFrame\" is missing");
  if (!positions_.emplace(required(id, "id"), cpu_nodes_.size()).second) {
    inconsistent("two nodes have id " + std::to_string(required(id, "id")));
  }
  cpu_nodes_.push_back(std::move(node));
}

// The JSON nests as deep as the stacks were, so the parents stand in for recursion.
void ProfileReader::read_heap_tree(JsonScanner& json) {
  if (is_heap_profile() || !cpu_nodes_.empty()) inconsistent("it has two trees");
  std::uint32_t current = 0;
  const auto enter_node = [&] {
    heap_.nodes.push_back({.frame = none, .parent = current});
    current = heap_.nodes.size() - 1;
    return json.enter('{', '}');
  };
  std::string storage;
  for (bool has_member = enter_node();;) {
    HeapProfile::Node& node = heap_.nodes[current];
    if (!has_member) {
      if (node.frame == none) throw FormatError("\"callFrame\" is missing");
      if (current == 0) return;
      current = node.parent;
      has_member = json.more(']') ? enter_node() : json.more('}');
      continue;
    }
    const std::string_view key = json.key(storage);
    if (key == "children") {
      has_member = json.enter('[', ']') ? enter_node() : json.more('}');
      continue;
    }
    if (key == "callFrame") {
      node.frame = read_frame(json);
    } else if (key == "selfSize") {
      node.self_size = read_size(json);
    } else if (key == "id") {
      positions_.emplace(read_count(json), current);
    } else {
      json.skip_value();
    }
    has_member = json.more('}');
  }
}

void ProfileReader::read_sample(JsonScanner& json) {
  if (json.peek() != '{') {
    // Beyond any node's id are the times in the samples of a snapshot whose header is yet to come.
    const std::uint32_t id = std::min<std::uint64_t>(read_size(json), none);
    return required(sampled_ids_, "samples").push_back(id);
  }
  HeapProfile::Sample& sample = heap_.samples.emplace_back();
  json.for_each_member([&](std::string_view key) {
    if (key == "nodeId") {
      sample.node = read_count(json);
    } else if (key == "size") {
      sample.size = read_size(json);
    } else if (key == "ordinal") {
      sample.ordinal = read_size(json);
    } else {
      json.skip_value();
    }
  });
}

std::uint32_t ProfileReader::position_of(std::uint32_t id) const {
  const auto found = positions_.find(id);
  if (found == positions_.end()) inconsistent("there is no node " + std::to_string(id));
  return found->second;
}

CpuProfile ProfileReader::finish_cpu_profile() && {
  CpuProfile profile{.frames = std::move(frames_),
                     .start_us = required(start_us_, "startTime"),
                     .end_us = required(end_us_, "endTime")};
  // The model has each node after its parent, whatever the order in the file.
  const std::size_t count = cpu_nodes_.size();
  std::vector<std::uint32_t> index_at(count, none);
  profile.nodes.reserve(count);
  for (std::vector<std::pair<std::uint32_t, std::uint32_t>> pending{{0, 0}}; !pending.empty();) {
    const auto [position, parent] = pending.back();
    pending.pop_back();
    if (index_at[position] != none) inconsistent("its nodes do not form a tree");
    index_at[position] = profile.nodes.size();
    CpuNode& node = cpu_nodes_[position];
    profile.nodes.push_back({node.frame, parent, std::move(node.lines)});
    const bool is_last = position + 1 == count;
    std::size_t child = is_last ? child_ids_.size() : cpu_nodes_[position + 1].first_child;
    while (child-- > node.first_child) {
      pending.emplace_back(position_of(child_ids_[child]), index_at[position]);
    }
  }
  if (profile.nodes.size() != count) inconsistent("some nodes are not below its root");

  const std::vector<std::uint32_t>& ids = required(sampled_ids_, "samples");
  const std::vector<std::int64_t>& deltas = required(time_deltas_, "timeDeltas");
  if (ids.size() != deltas.size()) inconsistent("samples and timeDeltas differ in length");
  profile.samples.reserve(ids.size());
  std::int64_t time = profile.start_us;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    time += deltas[i];
    if (std::abs(time) > max_json_integer) inconsistent("its times are out of range");
    profile.samples.push_back({index_at[position_of(ids[i])], time});
  }
  return profile;
}

HeapProfile ProfileReader::finish_heap_profile() && {
  std::uint64_t total = 0;
  for (const HeapProfile::Node& node : heap_.nodes) {
    total += node.self_size;
    if (total > max_json_integer) inconsistent("its sizes add up to more than any heap");
  }
  // V8 lists samples taken while it was building the tree, whose nodes are not in it.
  std::erase_if(heap_.samples,
                [&](const auto& sample) { return !positions_.contains(sample.node); });
  for (HeapProfile::Sample& sample : heap_.samples) sample.node = position_of(sample.node);
  heap_.frames = std::move(frames_);
  return std::move(heap_);
}

}  // namespace porthole::formats
