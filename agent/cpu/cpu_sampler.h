// Samples the VM's thread for all CPU recordings and the tick log. A timer thread notes each tick
// and interrupts the VM, which reads its own stack before its next instruction: no signal, and no
// torn stack. Only for a host that runs machine code does a MachineSampler read it instead.
#pragma once

#include <porthole/host.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <vector>

#include "clock.h"
#include "cpu/process_local.h"
#include "stacks/stack_reader.h"

namespace porthole {

class TickSource;
class TickWriter;
struct TickBatch;

/// What the VM's thread and the timer's tell each other without a lock.
struct SamplerStatus {
  std::atomic<VmState> state = VmState::Running;
  std::atomic<bool> ticks_waiting = false;
  std::atomic<std::uint64_t> dropped = 0;
};

/// It belongs to the VM's thread. In a forked child, what was recording gets no more samples.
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

  CpuSampler(StackReader& stacks, const Host& host);
  ~CpuSampler();

  /// A listener holds a lease on the call tree.
  void add(Listener& listener);
  void remove(Listener& listener);

  /// The log does without the call tree, so it can run for ever in constant memory.
  void start_log(TickWriter& log);
  void stop_log();
  const TickWriter* log();

  /// Returns the previous state.
  VmState set_state(VmState state) {
    const VmState previous = status_.state.load(std::memory_order_relaxed);
    status_.state.store(state, std::memory_order_relaxed);
    // The signal handler must see the new state before whatever the host does in it.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    return previous;
  }

  /// Charges the ticks that are waiting to the current stack.
  void take_samples() {
    if (status_.ticks_waiting.load(std::memory_order_acquire)) deliver_ticks();
  }

  std::uint64_t dropped() const { return status_.dropped; }

  /// Does what the timer does, for tests that keep their own time.
  void tick(std::int64_t time_us);

 private:
  void prepare(std::chrono::microseconds interval);
  void reconfigure();
  void leave_parents_timer();
  void deliver_ticks() noexcept;
  void deliver_to_log();
  void deliver_to_listeners();

  StackReader& stacks_;
  Host host_;
  SamplerStatus status_;
  std::vector<Listener*> listeners_;
  TickWriter* log_ = nullptr;
  std::unique_ptr<TickBatch> delivering_;
  ProcessLocal<TickSource> source_;  // Empty unless somebody wants samples.
};

}  // namespace porthole
