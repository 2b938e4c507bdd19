#include "heap/allocation_sampling.h"

#include <optional>

#include "agent/heap/monitored_model.h"
#include "heap/allocation_tracking.h"

namespace porthole::test {
namespace {

constexpr std::uintptr_t block = 1 << 28;

/// Allocates 4 MB in `function`, from `start` on.
AddressRange fill(MonitoredModel& vm, const char* function, std::uintptr_t start,
                  std::size_t size) {
  vm.stack.push(function);
  for (std::size_t offset = 0; offset < 4'000'000; offset += size) {
    vm.heap.allocate(Address{start + offset}, "", size);
  }
  vm.stack.pop();
  return {Address{start}, Address{start + block}};
}

double bytes_in(const formats::HeapProfile& profile, std::string_view function) {
  double bytes = 0;
  for (const auto& node : profile.nodes) {
    if (profile.frames[node.frame].function_name == function) bytes += node.self_size;
  }
  return bytes;
}

const auto four_megabytes = Approx(4'000'000).epsilon(0.15);

}  // namespace

TEST_CASE("sampling estimates bytes at any object size, beside other recordings") {
  MonitoredModel vm;
  std::optional<AllocationTracking> tracking;
  if (GENERATE(false, true)) tracking.emplace(vm.monitor, true, must_not_end);
  AllocationSampling fine(vm.monitor, {.interval = 512}, must_not_end);
  AllocationSampling coarse(vm.monitor, {.interval = 8192}, must_not_end);
  fill(vm, "small", block, 200);
  fill(vm, "large", 2 * block, 8000);
  for (AllocationSampling* sampling : {&fine, &coarse}) {
    CHECK(bytes_in(sampling->profile(), "small") == four_megabytes);
    CHECK(bytes_in(sampling->profile(), "large") == four_megabytes);
  }
  CHECK(fine.profile().samples.size() > 4 * coarse.profile().samples.size());
}

TEST_CASE("freed samples count only where the options say so") {
  const bool minor = GENERATE(false, true);
  const bool full = GENERATE(false, true);
  MonitoredModel vm;
  AllocationSampling sampling(
      vm.monitor,
      {.interval = 2048, .include_freed_by_minor = minor, .include_freed_by_full = full},
      must_not_end);
  vm.heap.trace(Collection::Minor, {fill(vm, "young", block, 4000)}, {});

  const AddressRange nursery = fill(vm, "old", block, 4000);
  std::map<Address, Address> promotions;
  for (const auto& [address, object] : vm.heap.objects) {
    promotions[address] = Address{static_cast<std::uintptr_t>(address) + block};
  }
  vm.heap.trace(Collection::Minor, {nursery}, promotions);
  CHECK(bytes_in(sampling.profile(), "old") == four_megabytes);
  vm.heap.trace(Collection::Full, {{Address{2 * block}, Address{3 * block}}}, {});

  CHECK(bytes_in(sampling.profile(), "young") == (minor ? four_megabytes : Approx(0)));
  CHECK(bytes_in(sampling.profile(), "old") == (full ? four_megabytes : Approx(0)));
}

TEST_CASE("a sampled stack keeps its innermost frames, under a marker") {
  MonitoredModel vm;
  AllocationSampling sampling(vm.monitor, {.interval = 1, .stack_depth = 2}, must_not_end);
  for (const char* function : {"a", "b", "c"}) vm.stack.push(function);
  vm.heap.allocate(Address{64}, "", 1000);
  std::string names;
  const formats::HeapProfile profile = sampling.profile();
  for (const auto& node : profile.nodes) names += profile.frames[node.frame].function_name + " ";
  CHECK(names == "(root) (truncated) b c ");
}

TEST_CASE("sampling at its limit ends and keeps its samples") {
  MonitoredModel vm;
  vm.limits.heap_samples = 10;
  int endings = 0;
  AllocationSampling sampling(vm.monitor, {.interval = 1}, [&](std::string_view) { ++endings; });
  fill(vm, "work", block, 4000);
  CHECK(endings == 1);
  CHECK(sampling.profile().samples.size() == 10);
  CHECK(vm.heap.observer == nullptr);
}

}  // namespace porthole::test
