// Drives a target through rounds of work, with a snapshot after each stretch of them.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "analysis/heap/leaks.h"
#include "cli/target/client.h"

namespace porthole::cli {

struct LeakVerdict {
  std::vector<analysis::Leak> leaks;
  std::uint64_t rounds = 0;
  std::size_t snapshots = 0;
};

/// A round is one evaluation of `expression`. With `rounds` 0, a RoundPlan decides how many.
LeakVerdict watch_expression(Client& client, const std::string& expression, std::uint64_t rounds);

/// A round is a fifth of `duration`, in which the program does whatever it does.
LeakVerdict watch_program(Client& client, std::chrono::milliseconds duration);

}  // namespace porthole::cli
