// The one observer of a host's heap. It feeds the id map and every session's heap recordings.
#pragma once

#include <porthole/host.h>
#include <porthole/options.h>

#include <chrono>
#include <memory>
#include <random>
#include <vector>

#include "heap/allocation_trace.h"
#include "heap/object_table.h"
#include "heap/offheap_ids.h"
#include "process_stamp.h"
#include "session/failure.h"
#include "stacks/stack_reader.h"

namespace porthole {

class AllocationSampling;
class AllocationTracking;
class CpuSampler;
struct CapturedGraph;

class HeapMonitor final : private HeapObserver {
 public:
  /// Ids are followed while anyone holds one of these, and dropped with the last.
  using IdLease = std::shared_ptr<HeapMonitor>;

  /// `host` has a heap, and `options` outlives the monitor.
  HeapMonitor(const Host& host, StackReader& stacks, CpuSampler& cpu, const AgentOptions& options,
              std::uint64_t seed);

  IdLease lease_ids();

  /// Collects, then copies the graph. The caller holds an IdLease.
  std::unique_ptr<CapturedGraph> capture(const SnapshotOptions& options,
                                         const AllocationTrace* trace = nullptr);
  void collect();

  /// None for an object that no snapshot or timeline has seen.
  ObjectId id_at(Address address) { return objects_.id_at(address); }
  Address address_of(ObjectId id) const { return objects_.address_of(id); }

 private:
  friend class AllocationSampling;
  friend class AllocationTracking;
  using Clock = std::chrono::steady_clock;

  AllocationBudget on_allocation(Address address, std::size_t size) noexcept override;
  void on_collection(Collection collection, std::span<const AddressRange> condemned,
                     Forwarder& forwarder) noexcept override;
  void on_death(Address address) noexcept override;
  void on_move(Address from, Address to) noexcept override;
  void on_resize(Address address, std::size_t size) noexcept override;

  /// Gives every live object an id.
  void number_heap();
  /// Numbers the objects that are new and alive, and finds the dead as often as is affordable.
  /// While memory is short it does neither.
  void number_survivors();
  void sample(Address address, std::size_t size);
  /// Tells the host what is wanted now. Call it when a recording starts or ends.
  void reconfigure();
  AllocationBudget budget() const;
  void draw_next_sample();
  template <typename Action>
  void guarded(Action action) noexcept;
  void end_recordings(std::string_view reason) noexcept;
  void notice_fork();

  HeapHost& host_;
  InterruptHost* interrupts_;
  StackReader& stacks_;
  CpuSampler& cpu_;
  const RecordingLimits& limits_;
  const Log& log_;
  ProcessStamp process_;

  std::weak_ptr<HeapMonitor> id_lease_;
  ObjectTable objects_;
  OffheapIds offheap_ids_;
  Clock::time_point next_forced_collection_;

  std::vector<AllocationTracking*> trackings_;
  std::shared_ptr<AllocationCounts> counts_;  // Null unless one of them wants stacks.

  std::vector<AllocationSampling*> samplings_;
  double sampling_interval_ = 0;  // The shortest that one of them asks for.
  std::size_t until_sample_ = report_no_allocation;
  std::mt19937_64 random_;
};

}  // namespace porthole
