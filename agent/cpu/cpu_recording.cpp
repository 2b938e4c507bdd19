#include "cpu/cpu_recording.h"

#include <algorithm>

#include "stacks/profile_tree.h"

namespace porthole {

CpuRecording::CpuRecording(CpuSampler& sampler, StackReader& stacks,
                           const CpuProfileOptions& options, const RecordingLimits& limits,
                           OnEarlyEnd on_early_end)
    : sampler_(sampler),
      stacks_(stacks),
      limits_(limits),
      on_early_end_(std::move(on_early_end)),
      tree_(stacks.lease()),
      pace_(options.interval, start_us_) {
  sampler_.add(*this);
}

formats::CpuProfile CpuRecording::profile() {
  sampler_.take_samples();
  formats::CpuProfile profile{.start_us = start_us_, .end_us = ended_ ? last_us_ : monotonic_us()};
  const CallTree& tree = *tree_;
  ProfileTree used(tree, stacks_.functions(), profile);
  std::vector<std::uint32_t> ticks(tree.size());
  profile.samples.reserve(samples_.size());
  std::int64_t time_us = start_us_;
  for (const Sample& sample : samples_) {
    profile.samples.push_back({used.node(sample.stack), time_us += sample.after_us});
    ++ticks[static_cast<std::size_t>(sample.stack)];
  }
  for (std::uint32_t index = 0; index < ticks.size(); ++index) {
    const std::uint32_t line = tree[StackId{index}].line;
    if (ticks[index] == 0 || line == 0) continue;
    profile.nodes[used.node(StackId{index})].lines.push_back({line, ticks[index]});
  }
  return profile;
}

void CpuRecording::on_sample(std::int64_t time_us, StackId stack) {
  if (!pace_.takes(time_us)) return;
  const auto after_us = static_cast<std::uint32_t>(std::min<std::int64_t>(time_us - last_us_, ~0U));
  try {
    samples_.push_back({stack, after_us});
  } catch (const std::bad_alloc&) {
    return end_early(out_of_memory);
  }
  last_us_ += after_us;
  if (samples_.size() >= limits_.cpu_samples) {
    end_early(too_many_samples);
  } else if (tree_->size() > limits_.stacks) {
    end_early(too_many_stacks);
  }
}

void CpuRecording::end_early(std::string_view reason) {
  ended_ = true;
  sampler_.remove(*this);
  on_early_end_(reason);
}

}  // namespace porthole
