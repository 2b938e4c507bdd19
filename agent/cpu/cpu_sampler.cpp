#include "cpu/cpu_sampler.h"

#include <algorithm>
#include <optional>

#include "cpu/ticker.h"

namespace porthole {
namespace {

/// An idle VM is woken to take its ticks when this many have gathered.
constexpr std::size_t ticks_worth_waking_for = 4096;
/// A VM that has come to no safepoint for so many ticks gets no more until it does.
constexpr std::size_t max_waiting_ticks = std::size_t{1} << 20;

FunctionId pseudo_function_for(VmState state) {
  switch (state) {
    case VmState::Collecting: return pseudo_function::collector;
    case VmState::Idle: return pseudo_function::idle;
    default: return pseudo_function::program;
  }
}

}  // namespace

CpuSampler::CpuSampler(StackReader& stacks, InterruptHost* interrupts)
    : stacks_(stacks), interrupts_(interrupts) {}

CpuSampler::~CpuSampler() = default;

void CpuSampler::add(Listener& listener) {
  take_samples();
  listeners_.reserve(listeners_.size() + 1);
  if (!timer_ || listener.interval() < timer_->interval()) start_timer(listener.interval());
  listeners_.push_back(&listener);
}

// The timer keeps its rate until the last listener leaves, since to restart it could fail.
void CpuSampler::remove(Listener& listener) {
  std::erase(listeners_, &listener);
  if (!listeners_.empty()) return;
  timer_.reset();
  waiting_ = std::vector<Tick>();
  ticks_waiting_ = false;
}

void CpuSampler::start_timer(std::chrono::microseconds interval) {
  timer_ = std::make_unique<Ticker>(interval, [this](std::int64_t time_us) { tick(time_us); });
}

void CpuSampler::tick(std::int64_t time_us) noexcept {
  const VmState state = state_.load(std::memory_order_relaxed);
  std::size_t waiting = 0;
  try {
    const std::scoped_lock lock(mutex_);
    if (waiting_.size() < max_waiting_ticks) waiting_.push_back({time_us, state});
    waiting = waiting_.size();
    ticks_waiting_.store(true, std::memory_order_release);
  } catch (const std::bad_alloc&) {
    return;  // A sample may be dropped.
  }
  if (interrupts_ != nullptr && (state == VmState::Running || waiting >= ticks_worth_waking_for)) {
    interrupts_->interrupt();
  }
}

void CpuSampler::deliver_ticks() noexcept {
  delivering_.clear();
  {
    const std::scoped_lock lock(mutex_);
    delivering_.swap(waiting_);
    ticks_waiting_.store(false, std::memory_order_relaxed);
  }
  try {
    std::optional<StackId> running;
    for (const auto [time_us, state] : delivering_) {
      if (state == VmState::Running && !running) running = stacks_.running_site();
      const StackId stack =
          state == VmState::Running ? *running : stacks_.outside_script(pseudo_function_for(state));
      for (std::size_t i = listeners_.size(); i-- > 0;) listeners_[i]->on_sample(time_us, stack);
    }
  } catch (const std::bad_alloc&) {
    return;  // Likewise.
  }
}

}  // namespace porthole
