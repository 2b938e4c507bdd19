// Names what keeps growing in a series of snapshots of one process: the class, the line that
// allocates it and the path that holds it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/heap/growth.h"
#include "analysis/heap/sources.h"

namespace porthole::analysis {

/// Objects of one class that are held in one way. The amounts are per round.
struct GrowingObjects {
  std::string class_name;
  Growth growth = Growth::None;
  std::int64_t count = 0;  // At the end.
  double objects = 0;
  double references = 0;
  double bytes = 0;
  std::uint32_t example_id = 0;
  std::optional<SourceFrame> site;
  AllocationStack stack;
};

/// All that piles up in one container.
struct Leak {
  GrowingObjects culprit;
  RetainerPath path;
  double bytes = 0;                     // Per round, with all that the culprit drags along.
  std::vector<GrowingObjects> dragged;  // The largest parts of that.
};

class LeakFinder {
 public:
  /// Takes the next snapshot, made after `rounds` in all, which must be more than last time.
  /// Returns the leaks that the latest snapshots show, largest first: none until is_ready().
  std::vector<Leak> add(const HeapSnapshot& snapshot, std::uint64_t rounds);

  bool is_ready() const { return window_.size() == growth_window; }

 private:
  std::vector<Observation> window_;
  std::vector<Leak> last_leaks_;
};

}  // namespace porthole::analysis
