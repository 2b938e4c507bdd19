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
  stop_requested_.notify_one();
  thread_.join();
}

void Ticker::run() {
  // By default the kernel may add 50 us to a sleep, which is half of DevTools' interval.
  prctl(PR_SET_TIMERSLACK, 1);
  std::unique_lock lock(mutex_);
  for (std::int64_t now_us = monotonic_us();;) {
    const std::chrono::steady_clock::time_point due((now_us / interval_.count() + 1) * interval_);
    if (stop_requested_.wait_until(lock, due, [this] { return stopping_; })) return;
    tick_(now_us = monotonic_us());
  }
}

}  // namespace porthole
