// A tick report as text and as JSON.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/ticks/tick_report.h"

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

/// `top` limits each table.
std::string tick_report_text(const analysis::TickReport& report, std::size_t top);
std::string tick_report_json(const analysis::TickReport& report, const LogProblems& problems);

}  // namespace porthole::cli
