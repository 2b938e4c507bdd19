// The snapshots and recordings that a host takes for itself, as a session does for its client.
#pragma once

#include <porthole/recording.h>

#include "session/target.h"
#include "session/timers.h"

namespace porthole {

class HostRecordings {
 public:
  explicit HostRecordings(Target& target) : target_(target) {}

  std::unique_ptr<Profile> take_snapshot(const SnapshotOptions& options);
  std::unique_ptr<Recording> record_allocations(const SnapshotOptions& options, Timers& timers);
  std::unique_ptr<Recording> record_heap_samples(const HeapSamplingOptions& options);
  std::unique_ptr<Recording> record_cpu(const CpuProfileOptions& options);
  /// Moves the timelines' marks to these timers, as a forked child must.
  void schedule_marks(Timers& timers);

 private:
  SnapshotOptions with_policy(SnapshotOptions options) const;
  OnEarlyEnd log_early_end(std::string_view recording) const;

  Target& target_;
  // Kept from the first snapshot on, so that any two files can be compared.
  HeapMonitor::IdLease ids_;
  std::vector<std::weak_ptr<AllocationTracking>> timelines_;
  Timer marks_;
};

}  // namespace porthole
