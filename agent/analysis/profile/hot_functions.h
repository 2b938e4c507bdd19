// Which functions a profile's main measure went to, and who called them.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/profile/stack_profile.h"

namespace porthole::analysis {

struct HotFunction {
  struct Caller {
    std::uint32_t frame;
    std::int64_t self;  // The part of the function's own amount that came through this caller.
  };

  std::uint32_t frame = 0;
  std::int64_t self = 0;
  std::int64_t total = 0;       // With its callees. Recursion counts once.
  std::vector<Caller> callers;  // Largest first.
};

/// Every function that was charged anything, largest own amount first.
std::vector<HotFunction> find_hot_functions(const StackProfile& profile);

}  // namespace porthole::analysis
