// How other threads tell the VM's thread that it has work, whether it is running or waiting.
#pragma once

#include <porthole/host.h>

#include <atomic>

namespace porthole {

/// It takes no lock, so a signal handler or a forked child can use it.
class Doorbell {
 public:
  explicit Doorbell(InterruptHost* interrupts) : interrupts_(interrupts) {}

  void ring() {
    set(rung);
    if (interrupts_) interrupts_->interrupt();
  }
  void break_wait() { set(broken); }

  // The rest is for the VM's thread.
  bool answer() { return take(rung); }
  bool take_break() { return take(broken); }
  void wait() const { state_.wait(0); }

 private:
  static constexpr int rung = 1;
  static constexpr int broken = 2;

  void set(int bit) {
    state_ |= bit;
    state_.notify_one();
  }
  bool take(int bit) {
    return (state_.load(std::memory_order_acquire) & bit) && (state_.fetch_and(~bit) & bit);
  }

  InterruptHost* interrupts_;
  std::atomic<int> state_ = 0;
};

}  // namespace porthole
