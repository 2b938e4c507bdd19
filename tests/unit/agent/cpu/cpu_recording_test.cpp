#include "cpu/cpu_recording.h"

#include <catch2/catch.hpp>
#include <semaphore>

#include "agent/model_vm.h"

namespace porthole::test {
namespace {

using namespace std::chrono_literals;

/// The real timer will not fire within a test, which supplies the ticks.
constexpr std::chrono::microseconds period = 24h * 365 * 100;

struct SampledModel : InterruptHost {
  void interrupt() override { interrupts.release(); }

  std::unique_ptr<CpuRecording> record(std::chrono::microseconds interval) {
    return std::make_unique<CpuRecording>(sampler, stacks, CpuProfileOptions{interval}, limits,
                                          [this](std::string_view) { ++endings; });
  }

  void tick(VmState state = VmState::Running) {
    const CpuSampler::StateScope scope(sampler, state);
    sampler.tick(++ticks * period.count());
  }

  ModelStack vm;
  RecordingLimits limits;
  std::counting_semaphore<> interrupts{0};
  StackReader stacks{&vm};
  CpuSampler sampler{stacks, {.interrupts = this}};
  std::int64_t ticks = 0;
  int endings = 0;
};

std::vector<std::string> leaves(const formats::CpuProfile& profile) {
  std::vector<std::string> names;
  names.reserve(profile.samples.size());
  for (const auto& sample : profile.samples) {
    names.push_back(profile.frames[profile.nodes[sample.node].frame].function_name);
  }
  return names;
}

}  // namespace

TEST_CASE_METHOD(SampledModel, "a tick is charged to what the VM was doing") {
  const auto recording = record(period);
  vm.push("work", 4);
  tick(VmState::Idle);
  tick(VmState::Collecting);
  tick(VmState::Other);
  CHECK_FALSE(interrupts.try_acquire());
  tick();
  tick();
  CHECK(interrupts.try_acquire());
  sampler.take_samples();
  vm.go_to(5);
  tick();

  const formats::CpuProfile profile = recording->profile();
  CHECK(leaves(profile) == std::vector<std::string>{"(idle)", "(garbage collector)", "(program)",
                                                    "work", "work", "work"});
  const auto& lines = profile.nodes.back().lines;
  REQUIRE(lines.size() == 2);
  CHECK((lines[0].line == 4 && lines[0].ticks == 2 && lines[1].line == 5 && lines[1].ticks == 1));
}

TEST_CASE_METHOD(SampledModel, "each CPU recording has its own start and rate") {
  auto fast = record(period);
  tick();
  const auto slow = record(4 * period);
  for (int i = 0; i < 10; ++i) tick();
  CHECK(fast->profile().samples.size() == 11);
  fast.reset();
  tick();
  CHECK(slow->profile().samples.size() == 4);
}

TEST_CASE_METHOD(SampledModel, "a CPU recording at its limit ends and keeps its samples") {
  limits.cpu_samples = 3;
  const auto recording = record(period);
  for (int i = 0; i < 5; ++i) tick();
  CHECK(recording->profile().samples.size() == 3);
  CHECK(endings == 1);
}

TEST_CASE_METHOD(SampledModel, "the timer interrupts a running VM") {
  vm.push("work");
  const auto recording = record(100us);
  for (int i = 0; i < 3; ++i) interrupts.acquire();
  CHECK(leaves(recording->profile()).at(1) == "work");
}

}  // namespace porthole::test
