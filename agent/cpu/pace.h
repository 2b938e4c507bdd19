// One timer serves all recordings, at the fastest rate that any wants. This thins its ticks to the
// first in each of one recording's own intervals.
#pragma once

#include <chrono>
#include <cstdint>

namespace porthole {

class Pace {
 public:
  Pace(std::chrono::microseconds interval, std::int64_t start_us)
      : interval_(interval), due_us_(start_us) {}

  std::chrono::microseconds interval() const { return interval_; }

  bool takes(std::int64_t time_us) {
    if (time_us < due_us_) return false;
    due_us_ = (time_us / interval_.count() + 1) * interval_.count();
    return true;
  }

 private:
  std::chrono::microseconds interval_;
  std::int64_t due_us_;
};

}  // namespace porthole
