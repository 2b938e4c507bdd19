// The model of a .cpuprofile: CDP's Profiler.Profile.
#pragma once

#include <cstdint>
#include <vector>

#include "formats/call_frame.h"

namespace porthole::formats {

struct CpuProfile {
  struct LineTicks {
    std::uint32_t line = 0;  // From 1.
    std::uint32_t ticks = 0;
  };
  struct Node {
    std::uint32_t frame = 0;   // Index into `frames`.
    std::uint32_t parent = 0;  // Index into `nodes`, lower than this node's own.
    std::vector<LineTicks> lines;
  };
  struct Sample {
    std::uint32_t node = 0;
    std::int64_t time_us = 0;
  };

  std::vector<CallFrame> frames;
  std::vector<Node> nodes;  // The first is the root.
  std::vector<Sample> samples;
  std::int64_t start_us = 0;
  std::int64_t end_us = 0;
};

}  // namespace porthole::formats
