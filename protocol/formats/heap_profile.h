// The model of a .heapprofile: CDP's HeapProfiler.SamplingHeapProfile.
#pragma once

#include <cstdint>
#include <vector>

#include "formats/call_frame.h"

namespace porthole::formats {

struct HeapProfile {
  struct Node {
    std::uint32_t frame = 0;   // Index into `frames`.
    std::uint32_t parent = 0;  // Index into `nodes`, lower than this node's own.
    std::uint64_t self_size = 0;
  };
  struct Sample {
    std::uint32_t node = 0;
    std::uint64_t size = 0;     // The bytes that this sample stands for.
    std::uint64_t ordinal = 0;  // Grows with time.
  };

  std::vector<CallFrame> frames;
  std::vector<Node> nodes;  // The first is the root.
  std::vector<Sample> samples;
};

}  // namespace porthole::formats
