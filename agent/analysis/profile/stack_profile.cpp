#include "analysis/profile/stack_profile.h"

#include <fmt/core.h>

#include <algorithm>

namespace porthole::analysis {
namespace {

using formats::CpuProfile;
using Charge = StackProfile::Charge;
using Unit = StackProfile::Unit;

/// Shares a node's samples and time among its lines, so that the totals stay exact.
void charge_lines(Charge rest, const std::vector<CpuProfile::LineTicks>& lines,
                  std::vector<Charge>& charges) {
  std::int64_t& samples_left = rest.amounts[0];
  std::int64_t& time_left = rest.amounts[1];
  for (const auto& [line, ticks] : lines) {
    const std::int64_t samples = std::min<std::int64_t>(ticks, samples_left);
    if (samples == 0) continue;
    const std::int64_t time =
        time_left / samples_left * samples + time_left % samples_left * samples / samples_left;
    charges.push_back({rest.node, line, {samples, time}});
    samples_left -= samples;
    time_left -= time;
  }
  if (samples_left > 0) charges.push_back(rest);
}

}  // namespace

std::vector<std::uint32_t> StackProfile::stack(std::uint32_t node) const {
  std::vector<std::uint32_t> result;
  do {
    result.push_back(nodes[node].frame);
    node = nodes[node].parent;
  } while (node != 0);
  return result;
}

StackProfile to_stack_profile(const CpuProfile& profile) {
  StackProfile result{.measures = {{"samples", Unit::Count}, {"cpu", Unit::Microseconds}},
                      .frames = profile.frames,
                      .duration_us = std::max<std::int64_t>(0, profile.end_us - profile.start_us)};
  // V8 sometimes sends samples out of order.
  std::vector<CpuProfile::Sample> samples = profile.samples;
  std::ranges::stable_sort(samples, {}, &CpuProfile::Sample::time_us);

  std::vector<Charge> totals(profile.nodes.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const std::int64_t end = i + 1 < samples.size() ? samples[i + 1].time_us : profile.end_us;
    Charge& total = totals[samples[i].node];
    total.node = samples[i].node;
    total.amounts[0] += 1;
    total.amounts[1] += std::max<std::int64_t>(0, end - samples[i].time_us);
  }
  for (std::size_t node = 0; node < profile.nodes.size(); ++node) {
    result.nodes.push_back({profile.nodes[node].frame, profile.nodes[node].parent});
    charge_lines(totals[node], profile.nodes[node].lines, result.charges);
  }
  return result;
}

StackProfile to_stack_profile(const formats::HeapProfile& profile) {
  StackProfile result{.measures = {{"inuse_space", Unit::Bytes}}, .frames = profile.frames};
  for (std::uint32_t index = 0; index < profile.nodes.size(); ++index) {
    const auto& node = profile.nodes[index];
    result.nodes.push_back({node.frame, node.parent});
    const auto size = static_cast<std::int64_t>(node.self_size);
    if (size > 0) result.charges.push_back({.node = index, .amounts = {size}});
  }
  return result;
}

StackProfile to_stack_profile(const formats::HeapSnapshot& snapshot) {
  StackProfile result{.measures = {{"alloc_objects", Unit::Count},
                                   {"alloc_space", Unit::Bytes},
                                   {"inuse_objects", Unit::Count},
                                   {"inuse_space", Unit::Bytes}}};
  for (const formats::TraceFunction& function : snapshot.trace_functions) {
    const auto from_zero = [](std::uint32_t n) { return static_cast<std::int32_t>(n - 1); };
    result.frames.push_back({std::string(snapshot.string(function.name)),
                             std::string(snapshot.string(function.script_name)), function.script_id,
                             from_zero(function.line), from_zero(function.column)});
  }
  for (std::uint32_t index = 0; index < snapshot.calls.size(); ++index) {
    const auto& call = snapshot.calls[index];
    result.nodes.push_back({call.function, call.parent});
    result.charges.push_back(
        {index,
         call.line,
         {static_cast<std::int64_t>(call.count), static_cast<std::int64_t>(call.size)}});
  }
  for (formats::NodeIndex node = 0; node < snapshot.node_calls.size(); ++node) {
    if (snapshot.node_calls[node] == 0) continue;
    Charge& charge = result.charges[snapshot.node_calls[node]];
    charge.amounts[2] += 1;
    charge.amounts[3] += static_cast<std::int64_t>(snapshot.size(node));
  }
  std::erase_if(result.charges, [](const Charge& c) { return c.amounts == Charge().amounts; });
  return result;
}

std::string_view function_label(std::string_view name) {
  return name.empty() ? "(anonymous)" : name;
}

std::string source_position(std::string_view script, std::uint32_t line) {
  return script.empty() || line == 0 ? std::string(script) : fmt::format("{}:{}", script, line);
}

std::string describe(const formats::CallFrame& frame) {
  const std::string_view name = function_label(frame.function_name);
  if (frame.url.empty()) return std::string(name);
  return fmt::format("{} ({})", name, source_position(frame.url, frame.line + 1U));
}

}  // namespace porthole::analysis
