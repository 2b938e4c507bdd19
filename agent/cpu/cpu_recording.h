// One CPU profile while it is being recorded.
#pragma once

#include <porthole/recording.h>

#include <deque>

#include "cpu/cpu_sampler.h"
#include "cpu/pace.h"
#include "formats/cpu_profile.h"
#include "stacks/recording_end.h"

namespace porthole {

class CpuRecording final : private CpuSampler::Listener {
 public:
  CpuRecording(CpuSampler& sampler, StackReader& stacks, const CpuProfileOptions& options,
               const RecordingLimits& limits, OnEarlyEnd on_early_end);
  CpuRecording(const CpuRecording&) = delete;
  CpuRecording& operator=(const CpuRecording&) = delete;
  ~CpuRecording() { sampler_.remove(*this); }

  formats::CpuProfile profile();

 private:
  struct Sample {
    StackId stack;
    std::uint32_t after_us;  // Since the previous one.
  };

  std::chrono::microseconds interval() const override { return pace_.interval(); }
  void on_sample(std::int64_t time_us, StackId stack) override;
  void end_early(std::string_view reason);

  CpuSampler& sampler_;
  StackReader& stacks_;
  const RecordingLimits& limits_;
  OnEarlyEnd on_early_end_;
  StackReader::Lease tree_;
  std::deque<Sample> samples_;
  std::int64_t start_us_ = monotonic_us();
  std::int64_t last_us_ = start_us_;
  Pace pace_;
  bool ended_ = false;
};

}  // namespace porthole
