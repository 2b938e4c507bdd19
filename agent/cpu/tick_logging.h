// One tick log while it is being recorded.
#pragma once

#include <porthole/tick_log.h>

#include <optional>

#include "cpu/cpu_sampler.h"
#include "cpu/tick_writer.h"
#include "heap/allocation_sampling.h"

namespace porthole {

class TickLogging final : public TickLog {
 public:
  /// `heap` is null unless the options ask for producers.
  TickLogging(const TickLogOptions& options, const Host& host, CpuSampler& sampler,
              FunctionTable& functions, HeapMonitor* heap);
  ~TickLogging() override;

  void log_producers() override;
  void stop() override;

 private:
  /// Not after `stop`, and not in a forked child, where the file is still the parent's.
  bool is_running() const { return writer_.get() != nullptr && !writer_.is_inherited(); }

  CpuSampler& sampler_;
  std::string producers_ended_because_;
  std::optional<AllocationSampling> producers_;
  ProcessLocal<TickWriter> writer_;
};

}  // namespace porthole
