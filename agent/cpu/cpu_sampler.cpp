#include "cpu/cpu_sampler.h"

#include <algorithm>
#include <optional>

#include "cpu/tick_source.h"
#include "cpu/tick_writer.h"

namespace porthole {
namespace {

/// `frames` are innermost first.
StackId stack_of(CallTree& tree, std::span<const FunctionId> frames, std::uint32_t line) {
  StackId stack = StackId::Root;
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    stack = tree.call(stack, *frame);
  }
  return line != 0 ? tree.line(stack, line) : stack;
}

}  // namespace

CpuSampler::CpuSampler(StackReader& stacks, const Host& host)
    : stacks_(stacks), host_(host), delivering_(std::make_unique<TickBatch>()) {}

CpuSampler::~CpuSampler() = default;

void CpuSampler::add(Listener& listener) {
  listeners_.reserve(listeners_.size() + 1);
  prepare(listener.interval());
  listeners_.push_back(&listener);
  reconfigure();
}

void CpuSampler::remove(Listener& listener) {
  std::erase(listeners_, &listener);
  reconfigure();
}

void CpuSampler::start_log(TickWriter& log) {
  prepare(log.interval());
  log_ = &log;
  reconfigure();
}

void CpuSampler::stop_log() {
  log_ = nullptr;
  reconfigure();
}

const TickWriter* CpuSampler::log() {
  leave_parents_timer();
  return log_;
}

void CpuSampler::tick(std::int64_t time_us) {
  if (source_.get() != nullptr) source_->tick(time_us);
}

// All that can fail when somebody new wants samples.
void CpuSampler::prepare(std::chrono::microseconds interval) {
  leave_parents_timer();
  take_samples();
  if (source_.get() != nullptr) return;
  source_.reset(std::make_unique<TickSource>(host_, stacks_.functions(), status_, interval));
}

void CpuSampler::reconfigure() {
  leave_parents_timer();
  if (listeners_.empty() && log_ == nullptr) {
    source_.reset();
    status_.ticks_waiting = false;
    return;
  }
  auto interval = log_ != nullptr ? log_->interval() : std::chrono::microseconds::max();
  for (const Listener* listener : listeners_) interval = std::min(interval, listener->interval());
  source_->set_interval(interval);
  source_->serve(!listeners_.empty(), log_);
}

void CpuSampler::leave_parents_timer() {
  if (!source_.is_inherited()) return;
  source_.reset();
  listeners_.clear();
  log_ = nullptr;
  status_.ticks_waiting = false;
}

void CpuSampler::deliver_ticks() noexcept {
  leave_parents_timer();
  if (source_.get() == nullptr) return;
  source_->take(*delivering_);
  try {
    if (log_ != nullptr && host_.code == nullptr) deliver_to_log();
    if (!listeners_.empty()) deliver_to_listeners();
  } catch (const std::bad_alloc&) {
    ++status_.dropped;
  }
}

void CpuSampler::deliver_to_log() {
  const auto& ticks = delivering_->ticks;
  if (std::ranges::count(ticks, VmState::Running, &TickBatch::Tick::state) > 0) log_->read_stack();
  for (const TickBatch::Tick& tick : ticks) log_->write_tick(tick.time_us, tick.state);
}

void CpuSampler::deliver_to_listeners() {
  const StackReader::Lease tree = stacks_.lease();
  std::optional<StackId> running;
  std::span<const FunctionId> frames = delivering_->frames;
  for (const auto [time_us, state, depth, line] : delivering_->ticks) {
    StackId stack{};
    if (depth > 0) {
      stack = stack_of(*tree, frames.first(depth), line);
      frames = frames.subspan(depth);
    } else if (state == VmState::Running && host_.code == nullptr) {
      if (!running) running = stacks_.running_site();
      stack = *running;
    } else {
      stack = stacks_.outside_script(pseudo_function::for_state(state));
    }
    for (std::size_t i = listeners_.size(); i-- > 0;) listeners_[i]->on_sample(time_us, stack);
  }
}

}  // namespace porthole
