#include "instruments.h"

#include <random>
#include <stdexcept>

#include "cpu/tick_logging.h"

namespace porthole {
namespace {

// Below this the timer would take a core, and still miss most of its ticks.
constexpr std::chrono::microseconds shortest_cpu_interval{20};
constexpr std::chrono::microseconds longest_cpu_interval = std::chrono::hours(1);

}  // namespace

Instruments::Instruments(const Host& host, AgentOptions options)
    : host_(host), options_(std::move(options)), stacks_(host.stack), cpu_(stacks_, host) {}

HeapMonitor& Instruments::heap() {
  require(host_.heap, "its heap");
  if (!heap_) {
    heap_ = std::make_unique<HeapMonitor>(host_, stacks_, cpu_, options_, std::random_device()());
  }
  return *heap_;
}

std::unique_ptr<CpuRecording> Instruments::record_cpu(const CpuProfileOptions& options,
                                                      OnEarlyEnd on_early_end) {
  const CpuProfileOptions checked{checked_cpu_interval(options.interval)};
  return std::make_unique<CpuRecording>(cpu_, stacks_, checked, options_.recording_limits,
                                        std::move(on_early_end));
}

std::unique_ptr<TickLog> Instruments::log_ticks(TickLogOptions options) {
  options.interval = checked_cpu_interval(options.interval);
  return std::make_unique<TickLogging>(options, host_, cpu_, stacks_.functions(),
                                       options.producers ? &heap() : nullptr);
}

std::chrono::microseconds Instruments::checked_cpu_interval(
    std::chrono::microseconds interval) const {
  if (host_.code == nullptr) require(host_.stack, "its call stack");
  if (interval.count() < 0) throw std::invalid_argument("Invalid sampling interval");
  return std::clamp(interval, shortest_cpu_interval, longest_cpu_interval);
}

}  // namespace porthole
