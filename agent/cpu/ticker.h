// A thread that calls a function at a steady rate.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>

namespace porthole {

class Ticker {
 public:
  /// Ticks fall on multiples of `interval`. One that is missed is skipped, not made up.
  Ticker(std::chrono::microseconds interval, std::function<void(std::int64_t time_us)> tick);
  ~Ticker();

  void set_interval(std::chrono::microseconds interval);
  /// Call it now and then from the thread that the ticks must not hold up.
  void keep_off_this_core();

 private:
  void run();

  std::chrono::microseconds interval_;
  std::function<void(std::int64_t)> tick_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool stopping_ = false;
  std::atomic<int> busy_core_;
  std::thread thread_;
};

}  // namespace porthole
