// Sums a tick log. Memory grows with its code and its distinct call paths, not with its ticks.
#pragma once

#include <limits>
#include <map>
#include <optional>

#include "analysis/ticks/path_tree.h"
#include "analysis/ticks/tick_resolver.h"
#include "formats/cpu_profile.h"
#include "formats/tick_log_reader.h"

namespace porthole::analysis {

struct TickReportOptions {
  /// Both ends count.
  std::int64_t from_us = 0;
  std::int64_t to_us = std::numeric_limits<std::int64_t>::max();
  std::optional<tick_log::State> state;
  /// How many frames of each stack the bottom-up trees keep.
  std::size_t depth = 5;
  /// Whether to make a profile too, which has to keep every tick.
  bool profile = false;
};

struct TickReport {
  struct Function {
    CodeName name;
    std::uint64_t self = 0;
    std::uint64_t total = 0;  // With its callees. Recursion counts once.
  };
  struct Producers {
    std::int64_t time_us = 0;
    PathTree bottom_up;  // Weighed in bytes.
  };

  std::uint64_t ticks() const { return bottom_up.weight(); }

  std::uint64_t excluded = 0;  // By the time range or the state.
  std::uint64_t dropped = 0;   // By the sampler, within the time range.
  std::int64_t first_us = 0;
  std::int64_t last_us = 0;
  std::array<std::uint64_t, code_kind_count> ticks_by_kind{};
  std::map<tick_log::State, std::uint64_t> ticks_by_state;

  /// The steps of the trees are indices into this.
  std::vector<Function> functions;
  PathTree calls;  // A function that was running, then its caller.
  PathTree bottom_up;
  /// The last whole census within the time range.
  std::optional<Producers> producers;
  std::optional<formats::CpuProfile> profile;
};

TickReport process_ticks(tick_log::Reader& log, const TickReportOptions& options);

}  // namespace porthole::analysis
