#include "cpu/ticker.h"

#include <sys/prctl.h>

#include "agent_thread.h"
#include "clock.h"

namespace porthole {

Ticker::Ticker(std::chrono::microseconds interval, std::function<void(std::int64_t)> tick)
    : interval_(interval),
      tick_(std::move(tick)),
      thread_(start_thread("porthole-cpu", [this] { run(); })) {}

Ticker::~Ticker() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

void Ticker::set_interval(std::chrono::microseconds interval) {
  {
    const std::scoped_lock lock(mutex_);
    interval_ = interval;
  }
  changed_.notify_one();
}

void Ticker::run() {
  // By default the kernel may add 50 us to a sleep, which is half of DevTools' interval.
  prctl(PR_SET_TIMERSLACK, 1);
  std::unique_lock lock(mutex_);
  while (!stopping_) {
    const std::chrono::microseconds interval = interval_;
    const std::chrono::steady_clock::time_point due((monotonic_us() / interval.count() + 1) *
                                                    interval);
    if (changed_.wait_until(lock, due, [&] { return stopping_ || interval_ != interval; }))
      continue;
    // Unlocked, so that a slow tick that is always due again cannot keep others out.
    lock.unlock();
    tick_(monotonic_us());
    lock.lock();
  }
}

}  // namespace porthole
