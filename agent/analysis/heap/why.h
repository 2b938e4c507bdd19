// Why the objects of a class, or one object, are still alive.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/heap/classes.h"
#include "analysis/heap/retainers.h"
#include "analysis/heap/sources.h"

namespace porthole::analysis {

struct Explanation {
  /// Objects that are held in the same way.
  struct Holding {
    std::uint64_t count = 0;
    std::uint64_t retained = 0;
    std::uint32_t example_id = 0;
    RetainerPath path;
    AllocationStack stack;
  };

  std::uint64_t count = 0;
  std::uint64_t retained = 0;
  std::size_t holding_count = 0;
  std::vector<Holding> holdings;  // The first few, largest retained size first.
};

/// The objects of a class as the summary names it. "Object" covers all plain objects, and a name
/// that no class has is tried as a function's.
std::vector<NodeIndex> find_instances(const HeapSnapshot& snapshot, const Classes& classes,
                                      std::string_view name);

/// The class names that contain `name`, in any case.
std::vector<std::string> similar_classes(const Classes& classes, std::string_view name);

Explanation explain(const HeapSnapshot& snapshot, const std::vector<NodeIndex>& objects,
                    std::size_t max_holdings);

}  // namespace porthole::analysis
