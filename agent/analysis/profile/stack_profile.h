// Amounts charged to call stacks: what CPU profiles, allocation samples and timelines all come to.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/cpu_profile.h"
#include "formats/heap_profile.h"
#include "formats/heap_snapshot.h"

namespace porthole::analysis {

struct StackProfile {
  enum class Unit : std::uint8_t { Count, Microseconds, Bytes };
  struct Measure {
    std::string_view name;  // As pprof's users know it.
    Unit unit;
  };
  struct Node {
    std::uint32_t frame = 0;   // Index into `frames`.
    std::uint32_t parent = 0;  // Index into `nodes`, lower than this node's own.
  };
  struct Charge {
    std::uint32_t node = 0;
    std::uint32_t line = 0;                 // In the innermost frame, from 1; 0 if unknown.
    std::array<std::int64_t, 4> amounts{};  // By measure.
  };

  /// What a report that has room for one measure shows.
  const Measure& main_measure() const { return measures.back(); }
  std::int64_t main_amount(const Charge& charge) const {
    return charge.amounts[measures.size() - 1];
  }

  /// The frames of a stack, innermost first. The root is no frame, unless it is all there is.
  std::vector<std::uint32_t> stack(std::uint32_t node) const;

  std::vector<Measure> measures;
  std::vector<formats::CallFrame> frames;
  std::vector<Node> nodes;  // The first is the root.
  std::vector<Charge> charges;
  std::int64_t duration_us = 0;
};

/// Each sample lasts until the next, as in DevTools.
StackProfile to_stack_profile(const formats::CpuProfile& profile);
StackProfile to_stack_profile(const formats::HeapProfile& profile);
/// All that a timeline allocated, and what is still alive. Empty if the snapshot has no stacks.
StackProfile to_stack_profile(const formats::HeapSnapshot& snapshot);

/// "(anonymous)" in place of nothing.
std::string_view function_label(std::string_view name);

/// "app.js:12". The line counts from 1, and is left out if 0. Empty without a script.
std::string source_position(std::string_view script, std::uint32_t line);

/// "parse (app.js:12)", with the line of the definition.
std::string describe(const formats::CallFrame& frame);

}  // namespace porthole::analysis
