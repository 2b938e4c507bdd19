#include "analysis/heap/sources.h"

#include <algorithm>

namespace porthole::analysis {
namespace {

AllocationStack stack_of(const HeapSnapshot& snapshot, std::uint32_t index) {
  AllocationStack stack;
  for (; index != 0; index = snapshot.calls[index].parent) {
    const HeapSnapshot::Call& call = snapshot.calls[index];
    const formats::TraceFunction& function = snapshot.trace_functions[call.function];
    stack.push_back({.function = std::string(snapshot.string(function.name)),
                     .script = std::string(snapshot.string(function.script_name)),
                     .line = call.line != 0 ? call.line : function.line,
                     .is_exact = call.line != 0});
  }
  return stack;
}

}  // namespace

ScriptNames find_script_names(const HeapSnapshot& snapshot) {
  ScriptNames names;
  for (const formats::TraceFunction& function : snapshot.trace_functions) {
    names.try_emplace(function.script_id, snapshot.string(function.script_name));
  }
  // A closure has a script id, and leads to a node that is named after the script.
  for (const formats::LocationRow& location : snapshot.locations) {
    if (snapshot.node_types[location.node] != NodeType::Closure) continue;
    const auto [entry, is_new] = names.try_emplace(location.script_id);
    if (!is_new) continue;
    const auto shared = follow(snapshot, location.node, "shared");
    const auto script = shared ? follow(snapshot, *shared, "script") : std::nullopt;
    if (!script) continue;
    constexpr std::string_view prefix = "system / Script / ";
    std::string_view name = snapshot.name(*script);
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    if (!name.starts_with("system / ")) entry->second = name;
  }
  return names;
}

AllocationStack common_stack(const HeapSnapshot& snapshot, std::span<const NodeIndex> nodes) {
  // First the line, then the way there: one line may be reached in thousands of ways.
  using Line = std::pair<std::uint32_t, std::uint32_t>;
  const auto line_of = [&](std::uint32_t call) {
    return Line(snapshot.calls[call].function, snapshot.calls[call].line);
  };
  std::map<std::uint32_t, std::uint64_t> bytes_by_call;
  for (const NodeIndex node : nodes) {
    if (const std::uint32_t call = snapshot.call_of(node); call != 0) {
      bytes_by_call[call] += snapshot.size(node);
    }
  }
  if (bytes_by_call.empty()) return {};
  std::map<Line, std::uint64_t> bytes_by_line;
  for (const auto& [call, bytes] : bytes_by_call) bytes_by_line[line_of(call)] += bytes;
  const auto weight = [&](const auto& entry) {
    return std::pair(bytes_by_line[line_of(entry.first)], entry.second);
  };
  return stack_of(snapshot, std::ranges::max_element(bytes_by_call, {}, weight)->first);
}

const SourceFrame* allocation_site(const AllocationStack& stack) {
  const auto has_script = [](const SourceFrame& frame) { return !frame.script.empty(); };
  auto site = std::ranges::find_if(stack, [&](const SourceFrame& frame) {
    return has_script(frame) && !frame.script.starts_with("node:");
  });
  if (site == stack.end()) site = std::ranges::find_if(stack, has_script);
  return site == stack.end() ? nullptr : &*site;
}

}  // namespace porthole::analysis
