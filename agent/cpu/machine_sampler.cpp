#include "cpu/machine_sampler.h"

#include <algorithm>
#include <utility>

#include "clock.h"
#include "cpu/tick_writer.h"

namespace porthole {
namespace {

namespace tick_log = formats::tick_log;

tick_log::Pc pc_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// While one lives, the signal handler keeps out of the code map.
class HandlerKeptOut {
 public:
  explicit HandlerKeptOut(std::atomic<int>& count) : count_(count) { ++count_; }
  HandlerKeptOut(const HandlerKeptOut&) = delete;
  HandlerKeptOut& operator=(const HandlerKeptOut&) = delete;
  ~HandlerKeptOut() { --count_; }

 private:
  std::atomic<int>& count_;
};

}  // namespace

MachineSampler::MachineSampler(CodeHost& host, FunctionTable& functions,
                               const std::atomic<VmState>& state, OnSample on_sample)
    : host_(host),
      functions_(functions),
      state_(state),
      on_sample_(std::move(on_sample)),
      probe_(host.sampling_signal(), [this](const Registers& registers, const StackBounds& bounds) {
        take_sample(registers, bounds);
      }) {
  host_.list_code(*this);
  host_.observe(this);
}

void MachineSampler::change(const auto& action) noexcept {
  if (process_.is_inherited()) return;  // In a forked child the lock may be held for ever.
  const HandlerKeptOut kept_out(changes_under_way_);
  const std::scoped_lock lock(mutex_);
  hand_over();
  try {
    action();
  } catch (const std::bad_alloc&) {
    has_lost_code_ = true;  // It would pass for native code, and cut stacks short.
  }
}

void MachineSampler::log_to(TickWriter* log) {
  const HandlerKeptOut until_all_is_named(changes_under_way_);
  change([&] { log_ = log; });
  if (log != nullptr) host_.list_code(*this);
}

void MachineSampler::tick(std::int64_t time_us) noexcept {
  const std::scoped_lock lock(mutex_);
  // The VM's thread has not run since the last tick.
  if (probe_.is_pending()) return;
  hand_over();
  slot_state_ = state_.load(std::memory_order_relaxed);
  if (slot_state_ == VmState::Running) return probe_.request();
  // No signal, which would only break off an idle VM's wait.
  slot_ = Slot::NoStack;
  slot_time_us_ = time_us;
  hand_over();
}

void MachineSampler::on_code_creation(const CodeInfo& code) noexcept {
  change([&] {
    const FunctionId function = functions_.intern(code.function);
    code_.add(pc_of(code.start), code.size, MachineCode(function, code));
    if (log_ != nullptr) log_->write_code(code, function);
  });
}

void MachineSampler::on_code_move(const void* from, const void* to) noexcept {
  change([&] {
    code_.move(pc_of(from), pc_of(to));
    if (log_ != nullptr) log_->write(tick_log::CodeMove{pc_of(from), pc_of(to)});
  });
}

void MachineSampler::on_code_deletion(const void* start) noexcept {
  change([&] {
    code_.remove(pc_of(start));
    if (log_ != nullptr) log_->write(tick_log::CodeDeletion{pc_of(start)});
  });
}

void MachineSampler::on_function_move(const void* from, const void* to) noexcept {
  change([&] {
    if (log_ != nullptr) log_->write(tick_log::FunctionMove{pc_of(from), pc_of(to)});
  });
}

void MachineSampler::take_sample(const Registers& registers, const StackBounds& bounds) noexcept {
  slot_time_us_ = monotonic_us();
  slot_state_ = state_.load(std::memory_order_relaxed);
  if (slot_state_ == VmState::Running && changes_under_way_ > 0) slot_state_ = VmState::Other;
  if (slot_state_ != VmState::Running) {
    slot_ = Slot::NoStack;
    return;
  }
  const bool is_exact = !has_lost_code_ && walk_frames(registers, bounds, code_,
                                                       host_.innermost_crossing(), slot_stack_);
  slot_ = is_exact ? Slot::Stack : Slot::Dropped;
}

void MachineSampler::hand_over() noexcept {
  if (probe_.is_pending() || slot_ == Slot::Empty) return;
  // The timer may have read its clock before the handler did, and been slower to get here.
  const std::int64_t time_us = last_time_us_ = std::max(last_time_us_, slot_time_us_);
  try {
    switch (std::exchange(slot_, Slot::Empty)) {
      case Slot::Stack:
        if (log_ != nullptr) log_->write_tick(time_us, slot_stack_);
        return on_sample_(resolve(time_us));
      case Slot::NoStack:
        if (log_ != nullptr) log_->write_tick(time_us, slot_state_);
        return on_sample_(Sample{.time_us = time_us, .state = slot_state_});
      default:
        if (log_ != nullptr) log_->write_dropped_tick(time_us);
        return on_sample_(std::nullopt);
    }
  } catch (const std::bad_alloc&) {
    return;  // A sample may be dropped.
  }
}

MachineSampler::Sample MachineSampler::resolve(std::int64_t time_us) {
  resolved_.clear();
  std::uint32_t line = 0;
  for (const std::uint64_t pc : slot_stack_.frames()) {
    const auto* range = code_.find(pc);
    if (range == nullptr) continue;  // Native code, whose time goes to its caller.
    if (resolved_.empty()) line = range->code.line_at(pc - range->start);
    resolved_.push_back(range->code.function());
  }
  if (slot_stack_.is_truncated) resolved_.push_back(pseudo_function::truncated);
  return {time_us, VmState::Running, resolved_, line};
}

}  // namespace porthole
