#include "heap/heap_monitor.h"

#include <malloc.h>

#include <algorithm>
#include <cmath>

#include "cpu/cpu_sampler.h"
#include "heap/allocation_sampling.h"
#include "heap/allocation_tracking.h"
#include "heap/graph_capture.h"

namespace porthole {
namespace {

/// Forced collections, which turn dead objects' bars grey, take at most 1/20 of the run time.
constexpr int run_time_per_collection_time = 19;
constexpr std::int64_t objects_worth_trimming = 100'000;

/// Numbers the objects that a host describes, and ignores the rest.
class Numbering final : public GraphSink {
 public:
  explicit Numbering(ObjectTable& objects) : objects_(objects) {}

  ClassId define_class(NodeType type, NameId, Location) override {
    return static_cast<ClassId>(type);
  }
  void object(Address address, ClassId class_id, std::size_t size) override {
    if (class_id != static_cast<ClassId>(NodeType::Native)) objects_.identify(address, size);
  }
  void string(Address address, Text, std::size_t size) override {
    objects_.identify(address, size);
  }

  NameId name(Text) override { return {}; }
  NameId data(Text) override { return {}; }
  void roots(NameId, RootKind) override {}
  void global(Address) override {}
  void edge(Label, Address) override {}
  void number(Label, double) override {}
  void ephemeron(Address, Address) override {}

 private:
  ObjectTable& objects_;
};

/// Objects are sampled where points of a Poisson process fall among the allocated bytes.
double chance_of_sample(std::size_t size, double interval) {
  return -std::expm1(-static_cast<double>(size) / interval);
}

}  // namespace

HeapMonitor::HeapMonitor(const Host& host, StackReader& stacks, CpuSampler& cpu,
                         const AgentOptions& options, std::uint64_t seed)
    : host_(*host.heap),
      interrupts_(host.interrupts),
      stacks_(stacks),
      cpu_(cpu),
      limits_(options.recording_limits),
      log_(options.log),
      random_(seed) {}

HeapMonitor::IdLease HeapMonitor::lease_ids() {
  if (IdLease shared = id_lease_.lock()) return shared;
  IdLease fresh(this, [](HeapMonitor* monitor) {
    const bool was_large = monitor->objects_.totals().count > objects_worth_trimming;
    monitor->objects_.clear();
    // The map is many small blocks, which malloc would otherwise keep.
    if (was_large) malloc_trim(0);
    // A client that compares across connections is better off with ids that go on, while they last.
    if (monitor->objects_.ids_left() < 2 * monitor->limits_.spare_ids) {
      monitor->objects_ = ObjectTable();
    }
    monitor->reconfigure();
  });
  id_lease_ = fresh;
  reconfigure();
  return fresh;
}

void HeapMonitor::collect() {
  // Better to refuse now than to lose every id and stack in the middle of the collection.
  if (!objects_.can_follow_collection()) throw std::bad_alloc();
  const CpuSampler::StateScope collecting(cpu_, VmState::Collecting);
  const Clock::time_point start = Clock::now();
  host_.collect(Collection::Full);
  const Clock::time_point end = Clock::now();
  next_forced_collection_ = end + run_time_per_collection_time * (end - start);
}

std::unique_ptr<CapturedGraph> HeapMonitor::capture(const SnapshotOptions& options,
                                                    const AllocationTrace* trace) {
  const CpuSampler::StateScope capturing(cpu_, VmState::Other);
  collect();
  objects_.number_new_objects();
  auto graph = std::make_unique<CapturedGraph>();
  GraphCapture capture(*graph, objects_, offheap_ids_,
                       {.numbers = options.numbers, .redact = options.redact, .trace = trace});
  host_.describe(
      {.numbers = options.numbers, .internals = options.internals, .redacted = options.redact},
      capture);
  if (trace != nullptr) trace->describe(graph->outline, capture);
  capture.finish();
  return graph;
}

void HeapMonitor::number_heap() {
  const CpuSampler::StateScope numbering(cpu_, VmState::Other);
  collect();
  objects_.number_new_objects();
  Numbering sink(objects_);
  host_.describe({.edges = false}, sink);
}

void HeapMonitor::number_survivors() {
  const CpuSampler::StateScope numbering(cpu_, VmState::Other);
  if (!objects_.can_follow_collection()) return;
  if (Clock::now() >= next_forced_collection_) {
    collect();
  } else {
    host_.collect(Collection::Minor);
  }
  objects_.number_new_objects();
}

AllocationBudget HeapMonitor::on_allocation(Address address, std::size_t size) noexcept {
  notice_fork();
  try {
    if (!trackings_.empty()) {
      StackId stack = StackId::Root;
      if (counts_) {
        stack = stacks_.allocation_site();
        counts_->add(stack, size);
      }
      objects_.allocated(address, size, stack);
      // The host reports everything, so the counting down to the next sample happens here.
      if (size <= until_sample_) {
        until_sample_ -= size;
        return report_every_allocation;
      }
    }
    sample(address, size);
  } catch (...) {
    end_recordings(out_of_memory);  // The table is still right: it only does not know this object.
  }
  return budget();
}

// One process runs at the shortest interval, and each recording thins it to its own.
void HeapMonitor::sample(Address address, std::size_t size) {
  draw_next_sample();
  if (samplings_.empty()) return;
  const StackId stack = stacks_.allocation_site();
  const double chance = chance_of_sample(size, sampling_interval_);
  // Backwards, since a recording that is full removes itself.
  for (std::size_t i = samplings_.size(); i-- > 0;) {
    const double wanted = chance_of_sample(size, samplings_[i]->interval());
    if (std::uniform_real_distribution<>(0, chance)(random_) < wanted) {
      samplings_[i]->add(address, static_cast<double>(size) / wanted, stack);
    }
  }
}

void HeapMonitor::on_collection(Collection collection, std::span<const AddressRange> condemned,
                                Forwarder& forwarder) noexcept {
  guarded([&] {
    objects_.collected(condemned, forwarder);
    for (AllocationSampling* sampling : samplings_) {
      sampling->collected(collection, condemned, forwarder);
    }
  });
}

void HeapMonitor::on_death(Address address) noexcept {
  guarded([&] {
    objects_.died(address);
    for (AllocationSampling* sampling : samplings_) sampling->died(address);
  });
}

void HeapMonitor::on_move(Address from, Address to) noexcept {
  guarded([&] {
    objects_.moved(from, to);
    for (AllocationSampling* sampling : samplings_) sampling->moved(from, to);
  });
}

void HeapMonitor::on_resize(Address address, std::size_t size) noexcept {
  guarded([&] { objects_.resized(address, size); });
}

// A table that missed a move or a death would give wrong ids, so it is dropped.
template <typename Action>
void HeapMonitor::guarded(Action action) noexcept {
  notice_fork();
  try {
    action();
  } catch (...) {
    objects_.clear();
    constexpr std::string_view loss = "objects have lost their ids and stacks for lack of memory";
    log_(loss);
    end_recordings(loss);
  }
}

void HeapMonitor::end_recordings(std::string_view reason) noexcept {
  while (!trackings_.empty()) trackings_.back()->end_early(reason);
  while (!samplings_.empty()) samplings_.back()->end_early(reason);
}

// Nothing else would bring a child to the safepoint that ends its parent's clients' recordings.
inline void HeapMonitor::notice_fork() {
  if (!process_.is_inherited()) [[likely]] {
    return;
  }
  process_ = {};
  if (interrupts_ != nullptr) interrupts_->interrupt();
}

void HeapMonitor::reconfigure() {
  if (std::ranges::none_of(trackings_, &AllocationTracking::traces)) counts_.reset();
  sampling_interval_ = std::numeric_limits<double>::infinity();
  for (const AllocationSampling* sampling : samplings_) {
    sampling_interval_ = std::min(sampling_interval_, sampling->interval());
  }
  draw_next_sample();
  const bool wanted = !id_lease_.expired() || !samplings_.empty();
  host_.observe(wanted ? this : nullptr, budget());
}

AllocationBudget HeapMonitor::budget() const {
  return trackings_.empty() ? until_sample_ : report_every_allocation;
}

void HeapMonitor::draw_next_sample() {
  if (samplings_.empty()) {
    until_sample_ = report_no_allocation;
    return;
  }
  const double distance = std::exponential_distribution<>()(random_) * sampling_interval_;
  until_sample_ = static_cast<std::size_t>(std::min(distance, 0x1p62));
}

}  // namespace porthole
