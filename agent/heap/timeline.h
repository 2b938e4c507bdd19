// One recording's live objects, counted by the interval in which they were born.
#pragma once

#include <cstdint>
#include <vector>

#include "formats/heap_snapshot_writer.h"
#include "heap/object_id.h"

namespace porthole {

class Timeline {
 public:
  struct Totals {
    std::int64_t count = 0;
    std::int64_t bytes = 0;
  };
  struct Update {
    std::uint32_t interval;
    Totals live;
  };

  Timeline() { changed_.reserve(intervals_.size()); }

  void add(ObjectId id, Totals change) noexcept {
    if (id <= recent_after_ || id > recent_last_) look_up(id);
    recent_->live.count += change.count;
    recent_->live.bytes += change.bytes;
  }

  /// Ends the open interval, and returns the totals of those that changed since the last call.
  std::vector<Update> close_interval(ObjectId last_id, std::int64_t time_us);

  std::vector<formats::TimelineSample> samples() const;

 private:
  struct Interval {
    ObjectId last_id = ObjectId{~0U};  // The open interval takes all new ids.
    bool changed = false;
    std::int64_t end_us = 0;
    Totals live;
  };

  void look_up(ObjectId id);

  std::vector<Interval> intervals_ = std::vector<Interval>(1);
  std::vector<std::uint32_t> changed_;  // Has room for every interval, so that `add` cannot fail.
  // Objects are born and die in runs, so most ids fall in the same interval as the last.
  Interval* recent_ = nullptr;
  ObjectId recent_after_ = ObjectId::None;
  ObjectId recent_last_ = ObjectId::None;
};

}  // namespace porthole
