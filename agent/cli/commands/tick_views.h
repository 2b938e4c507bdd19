// A tick report as text and as JSON.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/ticks/tick_report.h"
#include "cli/commands/report.h"

namespace porthole::cli {

/// By tick_log::State.
inline constexpr std::array<std::string_view, 11> vm_state_names = {
    "js",       "gc",           "parser", "bytecode-compiler", "compiler",     "other",
    "external", "atomics-wait", "idle",   "logging",           "idle-external"};

/// The rows of a log that were left out.
struct LogProblems {
  struct Problem {
    std::uint64_t line;
    std::string what;
  };

  std::uint64_t count = 0;
  std::vector<Problem> first;
};

void print_ticks(const analysis::TickReport& report, const ReportOptions& options);
/// Writes the members of the current object.
void write_ticks(cdp::JsonWriter& json, const analysis::TickReport& report,
                 const LogProblems& problems, const ReportOptions& options);

}  // namespace porthole::cli
