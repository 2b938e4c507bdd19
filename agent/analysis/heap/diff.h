// What was added and freed between two snapshots of one process.
#pragma once

#include <cstdint>
#include <vector>

#include "analysis/heap/classes.h"

namespace porthole::analysis {

/// What a comparison needs of a snapshot, so that only one need be in memory at a time.
struct Census {
  struct Object {
    std::uint32_t id;
    ClassIndex class_index;
    std::uint64_t size;
  };

  std::vector<HeapClass> classes;
  std::vector<Object> objects;  // In order of id. None has size 0.
};

Census take_census(const HeapSnapshot& snapshot, const Classes& classes);

struct HeapDiff {
  struct Change {
    std::int64_t count_change() const { return added - freed; }
    std::int64_t size_change() const { return added_size - freed_size + resized; }

    HeapClass heap_class;
    std::int64_t added = 0;
    std::int64_t freed = 0;
    std::int64_t added_size = 0;
    std::int64_t freed_size = 0;
    std::int64_t resized = 0;  // By how much the objects in both snapshots grew.
  };

  Change total;
  std::vector<Change> classes;  // Those that changed, largest growth first.
  /// False if the objects were plainly numbered afresh in between.
  bool ids_agree = true;
};

HeapDiff compare(const Census& before, const Census& after);

}  // namespace porthole::analysis
