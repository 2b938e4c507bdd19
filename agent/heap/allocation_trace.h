// One recording's view of the allocation counts that all recordings share.
#pragma once

#include <memory>
#include <vector>

#include "formats/heap_snapshot_writer.h"
#include "heap/object_table.h"
#include "stacks/stack_reader.h"

namespace porthole {

/// What has been allocated at each stack, dead objects included, by StackId.
class AllocationCounts {
 public:
  struct Count {
    std::uint64_t objects = 0;
    std::uint64_t bytes = 0;
  };

  void add(StackId stack, std::size_t size) {
    const auto index = static_cast<std::size_t>(stack);
    if (index >= counts_.size()) [[unlikely]] {
      counts_.resize(index + 1);
    }
    ++counts_[index].objects;
    counts_[index].bytes += size;
  }

  Count operator[](std::size_t index) const {
    return index < counts_.size() ? counts_[index] : Count{};
  }

 private:
  std::vector<Count> counts_;
};

class AllocationTrace {
 public:
  /// Leaves out what `counts` holds now, and the objects up to `last_earlier_id`.
  AllocationTrace(StackReader& stacks, std::shared_ptr<const AllocationCounts> counts,
                  ObjectId last_earlier_id)
      : stacks_(stacks),
        tree_(stacks.lease()),
        counts_(std::move(counts)),
        baseline_(*counts_),
        last_earlier_id_(last_earlier_id) {}

  std::uint32_t trace_id(const ObjectTable::Record& object) const {
    const bool traced =
        object.id > last_earlier_id_ && object.id <= last_id_ && object.stack != StackId::Root;
    return traced ? id_of(object.stack) : 0;
  }

  /// Leaves out the stacks of later objects, which another recording may go on to trace.
  void end_at(ObjectId last_id) { last_id_ = last_id; }

  /// Fills in the trace tree and its functions, whose names go into `names`.
  void describe(formats::SnapshotOutline& outline, GraphSink& names) const;

  std::size_t tree_size() const { return tree_->size(); }

 private:
  static std::uint32_t id_of(StackId stack) { return static_cast<std::uint32_t>(stack) + 1; }

  StackReader& stacks_;
  StackReader::Lease tree_;
  std::shared_ptr<const AllocationCounts> counts_;
  AllocationCounts baseline_;
  ObjectId last_earlier_id_;
  ObjectId last_id_{~0U};
};

}  // namespace porthole
