// Samples the VM's thread for all CPU recordings. A timer thread notes each tick and interrupts
// the VM, which reads its own stack before its next instruction: no signal, and no torn stack.
#pragma once

#include <porthole/host.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <vector>

#include "clock.h"
#include "stacks/stack_reader.h"

namespace porthole {

class Ticker;

/// Except for its timer, it belongs to the VM's thread.
class CpuSampler {
 public:
  class Listener {
   public:
    virtual std::chrono::microseconds interval() const = 0;
    /// Samples come at the shortest interval of any listener. It may remove itself.
    virtual void on_sample(std::int64_t time_us, StackId stack) = 0;

   protected:
    ~Listener() = default;
  };

  class StateScope {
   public:
    StateScope(CpuSampler& sampler, VmState state)
        : sampler_(sampler), outer_(sampler.set_state(state)) {}
    StateScope(const StateScope&) = delete;
    StateScope& operator=(const StateScope&) = delete;
    ~StateScope() { sampler_.set_state(outer_); }

   private:
    CpuSampler& sampler_;
    VmState outer_;
  };

  CpuSampler(StackReader& stacks, InterruptHost* interrupts);
  ~CpuSampler();

  /// A listener holds a lease on the call tree.
  void add(Listener& listener);
  void remove(Listener& listener);

  /// Returns the previous state.
  VmState set_state(VmState state) {
    const VmState previous = state_.load(std::memory_order_relaxed);
    state_.store(state, std::memory_order_relaxed);
    return previous;
  }

  /// Charges the ticks that are waiting to the current stack.
  void take_samples() {
    if (ticks_waiting_.load(std::memory_order_acquire)) deliver_ticks();
  }

  /// Called by the timer.
  void tick(std::int64_t time_us) noexcept;

 private:
  struct Tick {
    std::int64_t time_us;
    VmState state;
  };

  void deliver_ticks() noexcept;
  void start_timer(std::chrono::microseconds interval);

  StackReader& stacks_;
  InterruptHost* interrupts_;
  std::vector<Listener*> listeners_;
  std::vector<Tick> delivering_;

  std::atomic<VmState> state_ = VmState::Running;
  std::atomic<bool> ticks_waiting_ = false;
  std::mutex mutex_;
  std::vector<Tick> waiting_;

  std::unique_ptr<Ticker> timer_;
};

}  // namespace porthole
