#include "heap/allocation_tracking.h"

#include "clock.h"
#include "heap/captured_graph.h"

namespace porthole {

AllocationTracking::AllocationTracking(HeapMonitor& heap, bool with_stacks, OnEarlyEnd on_early_end)
    : heap_(heap), ids_(heap.lease_ids()), on_early_end_(std::move(on_early_end)) {
  heap_.number_heap();
  ObjectTable& objects = heap_.objects_;
  timeline_.add(ObjectId::Root, objects.totals());
  auto counts = heap_.counts_;
  if (with_stacks) {
    if (!counts) counts = std::make_shared<AllocationCounts>();
    trace_.emplace(heap_.stacks_, counts, objects.last_id());
  }
  // So that nothing can fail once the table points here.
  heap_.trackings_.reserve(heap_.trackings_.size() + 1);
  objects.add_timeline(timeline_);
  heap_.trackings_.push_back(this);
  heap_.counts_ = std::move(counts);
  heap_.reconfigure();
}

std::optional<AllocationTracking::Mark> AllocationTracking::mark() {
  if (attached_) heap_.number_survivors();
  if (!attached_) return std::nullopt;
  Mark mark = close_interval();
  check_limits();
  return mark;
}

void AllocationTracking::check_limits() {
  if (!attached_) return;
  if (heap_.objects_.ids_left() < heap_.limits_.spare_ids) {
    end_early("object ids are running out");
  } else if (trace_ && trace_->tree_size() > heap_.limits_.stacks) {
    end_early(too_many_stacks);
  }
}

std::unique_ptr<CapturedGraph> AllocationTracking::capture(const SnapshotOptions& options,
                                                           Mark& last_mark) {
  auto graph = heap_.capture(options, trace_ ? &*trace_ : nullptr);
  last_mark = close_interval();
  graph->outline.samples = timeline_.samples();
  return graph;
}

void AllocationTracking::end_early(std::string_view reason) {
  if (trace_) trace_->end_at(heap_.objects_.last_id());
  detach();
  on_early_end_(reason);
}

AllocationTracking::Mark AllocationTracking::close_interval() {
  const ObjectId last_id = heap_.objects_.last_id();
  return {timeline_.close_interval(last_id, monotonic_us()), last_id};
}

void AllocationTracking::detach() {
  if (!std::exchange(attached_, false)) return;
  heap_.objects_.remove_timeline(timeline_);
  std::erase(heap_.trackings_, this);
  heap_.reconfigure();
}

}  // namespace porthole
