// The profilers of one agent, which all its sessions share.
#pragma once

#include <porthole/host.h>
#include <porthole/options.h>
#include <porthole/tick_log.h>

#include <memory>
#include <stdexcept>

#include "cpu/cpu_recording.h"
#include "cpu/cpu_sampler.h"
#include "heap/heap_monitor.h"
#include "stacks/stack_reader.h"

namespace porthole {

/// Throws an error that names the part if the host lacks it.
template <typename Part>
Part& require(Part* part, const char* name) {
  if (!part) throw std::runtime_error(std::string("This runtime gives no access to ") + name);
  return *part;
}

/// Each method throws a std::runtime_error that names the part of the host that it lacks.
class Instruments {
 public:
  Instruments(const Host& host, AgentOptions options);

  HeapMonitor& heap();
  CpuSampler& cpu() { return cpu_; }
  StackReader& stacks() { return stacks_; }
  std::unique_ptr<CpuRecording> record_cpu(const CpuProfileOptions& options,
                                           OnEarlyEnd on_early_end);
  std::unique_ptr<TickLog> log_ticks(TickLogOptions options);

 private:
  std::chrono::microseconds checked_cpu_interval(std::chrono::microseconds interval) const;

  Host host_;
  AgentOptions options_;
  StackReader stacks_;
  CpuSampler cpu_;
  std::unique_ptr<HeapMonitor> heap_;
};

}  // namespace porthole
