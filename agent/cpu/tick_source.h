// The timer of a CpuSampler, and the ticks that wait for the VM's thread.
#pragma once

#include <porthole/host.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "cpu/machine_sampler.h"
#include "cpu/ticker.h"

namespace porthole {

struct SamplerStatus;

struct TickBatch {
  struct Tick {
    std::int64_t time_us;
    VmState state;
    // Of a sample of machine code: how many of `frames` are its own, and the innermost's line.
    std::uint32_t depth = 0;
    std::uint32_t line = 0;
  };

  std::vector<Tick> ticks;
  std::vector<FunctionId> frames;
};

/// Except for `tick`, it belongs to the VM's thread.
class TickSource {
 public:
  TickSource(const Host& host, FunctionTable& functions, SamplerStatus& status,
             std::chrono::microseconds interval);

  void set_interval(std::chrono::microseconds interval) { timer_.set_interval(interval); }
  /// Who wants ticks now. Samples of machine code go straight to `log`, and need no safepoint.
  void serve(bool recordings, TickWriter* log);
  /// Replaces `batch` with what has been waiting.
  void take(TickBatch& batch);

  void tick(std::int64_t time_us) noexcept;

 private:
  void on_machine_sample(const std::optional<MachineSampler::Sample>& sample);
  void enqueue(const TickBatch::Tick& tick, std::span<const FunctionId> frames = {}) noexcept;

  InterruptHost* interrupts_;
  SamplerStatus& status_;
  std::atomic<bool> serves_recordings_ = false;
  std::atomic<TickWriter*> log_ = nullptr;

  std::mutex mutex_;
  TickBatch waiting_;

  std::unique_ptr<MachineSampler> machine_;  // Null unless the host runs machine code.
  Ticker timer_;
};

}  // namespace porthole
