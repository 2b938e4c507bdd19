// Where in the program's source a snapshot's objects came from.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "analysis/heap/graph.h"

namespace porthole::analysis {

/// By script id. A snapshot has no such table, so this holds what can be pieced together.
using ScriptNames = std::map<std::uint32_t, std::string>;
ScriptNames find_script_names(const HeapSnapshot& snapshot);

struct SourceFrame {
  std::string function;
  std::string script;      // Empty for a built-in function.
  std::uint32_t line = 0;  // From 1; 0 if unknown.
  /// Whether `line` is the one that allocated. If not, it is where the function is defined.
  bool is_exact = false;
};

/// Innermost frame first. Empty if nothing was recorded.
using AllocationStack = std::vector<SourceFrame>;

/// The stack that allocated most of the bytes of `nodes`, among those that have one.
AllocationStack common_stack(const HeapSnapshot& snapshot, std::span<const NodeIndex> nodes);

/// The innermost frame that is the program's own, and not the runtime's library. May be null.
const SourceFrame* allocation_site(const AllocationStack& stack);

}  // namespace porthole::analysis
