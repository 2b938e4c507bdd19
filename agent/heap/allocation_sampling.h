// One session's sample of allocations, scaled into an estimate of bytes per stack.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <map>
#include <vector>

#include "formats/heap_profile.h"
#include "heap/heap_monitor.h"
#include "stacks/recording_end.h"

namespace porthole {

class AllocationSampling {
 public:
  AllocationSampling(HeapMonitor& heap, const HeapSamplingOptions& options,
                     OnEarlyEnd on_early_end);
  AllocationSampling(const AllocationSampling&) = delete;
  AllocationSampling& operator=(const AllocationSampling&) = delete;
  ~AllocationSampling() { detach(); }

  /// Collects first, so that garbage does not count as live.
  formats::HeapProfile profile();

  // From the monitor.
  double interval() const { return options_.interval; }
  void add(Address address, double estimated_bytes, StackId stack);
  void collected(Collection collection, std::span<const AddressRange> condemned,
                 Forwarder& forwarder);
  void died(Address address) {
    if (is_sampled(address)) remove(address);
  }
  void moved(Address from, Address to);
  void end_early(std::string_view reason);

 private:
  struct Sample {
    double estimated_bytes;
    std::uint64_t ordinal;
    StackId stack;
  };

  bool is_sampled(Address address) const { return addresses_.contains(address); }
  void remove(Address address);
  void freed(const Sample& sample, Collection collection);
  StackId innermost_frames(StackId stack);
  void detach();

  HeapMonitor& heap_;
  HeapSamplingOptions options_;
  OnEarlyEnd on_early_end_;
  StackReader::Lease tree_;
  // Ordered, so that a minor collection visits only the nursery's samples.
  std::map<Address, Sample> live_;
  // Its keys again, since a host that frees objects one by one asks about each of them.
  boost::unordered_flat_set<Address> addresses_;
  std::vector<Sample> freed_;
  std::uint64_t last_ordinal_ = 0;
};

}  // namespace porthole
