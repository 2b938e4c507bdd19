// Samples a host that runs machine code.
//
//   timer thread   requests a signal, and at its next tick hands over the sample
//   signal handler walks the stack into the one slot, reading the code map without a lock
//   VM's thread    changes the code map, but first hands over the sample in the slot
//
// So a sample is always named by the code as it was when the sample was taken.
#pragma once

#include <porthole/code.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <vector>

#include "cpu/frame_walker.h"
#include "cpu/signal_probe.h"
#include "process_stamp.h"
#include "stacks/function_table.h"

namespace porthole {

class TickWriter;

/// Except for `tick`, it belongs to the VM's thread.
class MachineSampler final : private CodeObserver {
 public:
  struct Sample {
    std::int64_t time_us;
    VmState state;
    std::span<const FunctionId> functions;  // Innermost first. Empty outside generated code.
    std::uint32_t line;                     // In the innermost, or 0.
  };
  /// Called on either thread, never on both at once. It gets nothing for a sample that was dropped.
  using OnSample = std::function<void(const std::optional<Sample>&)>;

  MachineSampler(CodeHost& host, FunctionTable& functions, const std::atomic<VmState>& state,
                 OnSample on_sample);
  ~MachineSampler() { host_.observe(nullptr); }

  /// Names all code in `log`, which then gets each change and each sample. Null ends that.
  void log_to(TickWriter* log);

  /// Called by the timer.
  void tick(std::int64_t time_us) noexcept;

 private:
  enum class Slot : std::uint8_t { Empty, Stack, NoStack, Dropped };

  void on_code_creation(const CodeInfo& code) noexcept override;
  void on_code_move(const void* from, const void* to) noexcept override;
  void on_code_deletion(const void* start) noexcept override;
  void on_function_move(const void* from, const void* to) noexcept override;

  /// Runs `action` while nobody reads the code map and no sample still needs it.
  void change(const auto& action) noexcept;
  void take_sample(const Registers& registers, const StackBounds& bounds) noexcept;
  void hand_over() noexcept;
  Sample resolve(std::int64_t time_us);

  CodeHost& host_;
  FunctionTable& functions_;
  const std::atomic<VmState>& state_;
  OnSample on_sample_;
  ProcessStamp process_;

  std::mutex mutex_;  // For all below, but the signal handler does without.
  MachineCodeMap code_;
  std::atomic<int> changes_under_way_ = 0;
  std::atomic<bool> has_lost_code_ = false;
  TickWriter* log_ = nullptr;
  std::int64_t last_time_us_ = 0;
  std::vector<FunctionId> resolved_;

  // The signal handler's while a request is pending.
  Slot slot_ = Slot::Empty;
  std::int64_t slot_time_us_ = 0;
  VmState slot_state_ = VmState::Running;
  WalkedStack slot_stack_;

  SignalProbe probe_;
};

}  // namespace porthole
