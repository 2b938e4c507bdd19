#include "cpu/tick_source.h"

#include <utility>

#include "cpu/cpu_sampler.h"

namespace porthole {
namespace {

/// A VM whose help is not needed is still interrupted to take its ticks when this many have
/// gathered, or when a log has waited this long for them.
constexpr std::size_t ticks_worth_waking_for = 4096;
constexpr std::int64_t max_log_delay_us = 250'000;
/// A VM that has come to no safepoint for so long gets no more ticks until it does.
constexpr std::size_t max_waiting_ticks = std::size_t{1} << 20;
constexpr std::size_t max_waiting_frames = std::size_t{1} << 24;

}  // namespace

TickSource::TickSource(const Host& host, FunctionTable& functions, SamplerStatus& status,
                       std::chrono::microseconds interval)
    : interrupts_(host.interrupts),
      status_(status),
      machine_(host.code == nullptr
                   ? nullptr
                   : std::make_unique<MachineSampler>(
                         *host.code, functions, status.state,
                         [this](const auto& sample) { on_machine_sample(sample); })),
      timer_(interval, [this](std::int64_t time_us) { tick(time_us); }) {}

void TickSource::serve(bool recordings, TickWriter* log) {
  serves_recordings_ = recordings;
  if (log_.exchange(log) != log && machine_) machine_->log_to(log);
}

void TickSource::take(TickBatch& batch) {
  timer_.keep_off_this_core();
  batch.ticks.clear();
  batch.frames.clear();
  const std::scoped_lock lock(mutex_);
  std::swap(batch, waiting_);
  status_.ticks_waiting.store(false, std::memory_order_relaxed);
}

void TickSource::tick(std::int64_t time_us) noexcept {
  if (machine_) return machine_->tick(time_us);
  enqueue({time_us, status_.state.load(std::memory_order_relaxed)});
}

void TickSource::on_machine_sample(const std::optional<MachineSampler::Sample>& sample) {
  if (!sample) {
    ++status_.dropped;
  } else if (serves_recordings_) {
    const auto depth = static_cast<std::uint32_t>(sample->functions.size());
    enqueue({sample->time_us, sample->state, depth, sample->line}, sample->functions);
  }
}

void TickSource::enqueue(const TickBatch::Tick& tick, std::span<const FunctionId> frames) noexcept {
  bool needs_vm = !machine_ && tick.state == VmState::Running;
  try {
    const std::scoped_lock lock(mutex_);
    auto& [ticks, all_frames] = waiting_;
    if (ticks.size() < max_waiting_ticks && all_frames.size() < max_waiting_frames) {
      // Room first, since frames without their tick would be taken for the next one's.
      if (ticks.size() == ticks.capacity()) ticks.reserve(2 * ticks.size() + 1);
      all_frames.insert(all_frames.end(), frames.begin(), frames.end());
      ticks.push_back(tick);
    } else {
      ++status_.dropped;
    }
    status_.ticks_waiting.store(true, std::memory_order_release);
    needs_vm |= ticks.size() >= ticks_worth_waking_for ||
                (log_ != nullptr && tick.time_us - ticks.front().time_us >= max_log_delay_us);
  } catch (const std::bad_alloc&) {
    ++status_.dropped;
  }
  if (needs_vm && interrupts_ != nullptr) interrupts_->interrupt();
}

}  // namespace porthole
