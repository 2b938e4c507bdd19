#include "heap/timeline.h"

#include <algorithm>

namespace porthole {

void Timeline::look_up(ObjectId id) {
  const auto interval = std::ranges::lower_bound(intervals_, id, {}, &Interval::last_id);
  if (!interval->changed) changed_.push_back(interval - intervals_.begin());
  interval->changed = true;
  recent_ = &*interval;
  recent_after_ = interval == intervals_.begin() ? ObjectId::None : interval[-1].last_id;
  recent_last_ = interval->last_id;
}

std::vector<Timeline::Update> Timeline::close_interval(ObjectId last_id, std::int64_t time_us) {
  std::vector<Update> updates;
  updates.reserve(changed_.size());
  if (changed_.capacity() <= intervals_.size()) changed_.reserve(2 * intervals_.size());
  intervals_.emplace_back();
  recent_last_ = ObjectId::None;
  Interval& closed = intervals_.end()[-2];
  closed.last_id = last_id;
  closed.end_us = time_us;

  std::ranges::sort(changed_);
  for (const std::uint32_t index : changed_) {
    updates.push_back({index, intervals_[index].live});
    intervals_[index].changed = false;
  }
  changed_.clear();
  return updates;
}

std::vector<formats::TimelineSample> Timeline::samples() const {
  std::vector<formats::TimelineSample> samples;
  for (auto interval = intervals_.begin(); interval + 1 != intervals_.end(); ++interval) {
    samples.push_back({static_cast<std::uint64_t>(interval->end_us - intervals_.front().end_us),
                       static_cast<std::uint32_t>(interval->last_id)});
  }
  return samples;
}

}  // namespace porthole
