#include "cpu/ticker.h"

#include <sched.h>
#include <sys/prctl.h>

#include "agent_thread.h"
#include "clock.h"

namespace porthole {
namespace {

// A thread that runs for so little time is left on the core where it woke, even beside an idle
// one, and then stops the VM at every tick.
void leave_core(int core, cpu_set_t allowed) {
  if (core < 0 || core != sched_getcpu()) return;
  CPU_CLR(core, &allowed);
  if (CPU_COUNT(&allowed) > 0) sched_setaffinity(0, sizeof allowed, &allowed);
}

}  // namespace

Ticker::Ticker(std::chrono::microseconds interval, std::function<void(std::int64_t)> tick)
    : interval_(interval),
      tick_(std::move(tick)),
      busy_core_(sched_getcpu()),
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

void Ticker::keep_off_this_core() { busy_core_.store(sched_getcpu(), std::memory_order_relaxed); }

void Ticker::run() {
  // By default the kernel may add 50 us to a sleep, which is half of DevTools' interval.
  prctl(PR_SET_TIMERSLACK, 1);
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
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
    leave_core(busy_core_.load(std::memory_order_relaxed), allowed);
    lock.lock();
  }
}

}  // namespace porthole
