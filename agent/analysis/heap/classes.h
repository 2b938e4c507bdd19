// Sorts a snapshot's nodes into the rows of DevTools' Summary.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/heap/graph.h"
#include "analysis/heap/interfaces.h"

namespace porthole::analysis {

using ClassIndex = std::uint32_t;

struct HeapClass {
  std::string name;
  /// Where its constructor is, which tells classes of one name apart. The line counts from 1 and
  /// is 0 if there is no such place.
  std::uint32_t script_id = 0;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  auto operator<=>(const HeapClass&) const = default;
};

struct Classes {
  const HeapClass& of(NodeIndex node) const { return all[index_of[node]]; }

  std::vector<HeapClass> all;
  std::vector<ClassIndex> index_of;  // By node.
  std::vector<Interface> interfaces;
};

/// With `like`, plain objects get the names that they would have in that other snapshot.
Classes classify(const HeapSnapshot& snapshot, const Classes* like = nullptr);

}  // namespace porthole::analysis
