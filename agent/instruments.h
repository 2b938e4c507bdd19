// The profilers of one agent, which all its sessions share.
#pragma once

#include <porthole/host.h>
#include <porthole/recording.h>
#include <porthole/tick_log.h>

#include <memory>

#include "cpu/cpu_recording.h"
#include "cpu/cpu_sampler.h"
#include "heap/heap_monitor.h"
#include "stacks/stack_reader.h"

namespace porthole {

/// Each method throws a std::runtime_error that names the part of the host that it lacks.
class Instruments {
 public:
  Instruments(const Host& host, const RecordingLimits& limits);

  HeapMonitor& heap();
  CpuSampler& cpu() { return cpu_; }
  StackReader& stacks() { return stacks_; }
  std::unique_ptr<CpuRecording> record_cpu(const CpuProfileOptions& options,
                                           OnEarlyEnd on_early_end);
  std::unique_ptr<TickLog> log_ticks(TickLogOptions options);

 private:
  std::chrono::microseconds checked_cpu_interval(std::chrono::microseconds interval) const;

  Host host_;
  RecordingLimits limits_;
  StackReader stacks_;
  CpuSampler cpu_;
  std::unique_ptr<HeapMonitor> heap_;
};

}  // namespace porthole
