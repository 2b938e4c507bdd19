// One session's allocation timeline, with the stack of each object if it is asked for.
#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "heap/heap_monitor.h"
#include "heap/timeline.h"
#include "stacks/recording_end.h"

namespace porthole {

class AllocationTracking {
 public:
  /// How often its owner should call `mark`.
  static constexpr std::chrono::milliseconds mark_interval{50};

  struct Mark {
    std::vector<Timeline::Update> updates;
    ObjectId last_id;
  };

  AllocationTracking(HeapMonitor& heap, bool with_stacks, OnEarlyEnd on_early_end);
  AllocationTracking(const AllocationTracking&) = delete;
  AllocationTracking& operator=(const AllocationTracking&) = delete;
  ~AllocationTracking() { detach(); }

  /// Call it right after construction: the first interval is the heap as it was then.
  Mark first_mark() { return close_interval(); }
  /// Numbers the survivors and ends an interval. Returns nothing once the recording has ended.
  std::optional<Mark> mark();
  /// Ends the recording if it is at a limit. An owner that skips a mark calls this instead.
  void check_limits();
  /// A snapshot with this recording's stacks and intervals. `last_mark` covers all its ids.
  std::unique_ptr<CapturedGraph> capture(const SnapshotOptions& options, Mark& last_mark);

  bool traces() const { return trace_.has_value(); }
  void end_early(std::string_view reason);

 private:
  Mark close_interval();
  void detach();

  HeapMonitor& heap_;
  HeapMonitor::IdLease ids_;
  OnEarlyEnd on_early_end_;
  Timeline timeline_;
  std::optional<AllocationTrace> trace_;
  bool attached_ = true;
};

}  // namespace porthole
