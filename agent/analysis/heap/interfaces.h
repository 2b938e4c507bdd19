// Names plain objects after their properties, as DevTools does: "{id, name}".
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/heap/graph.h"

namespace porthole::analysis {

struct Interface {
  std::string name;
  std::vector<std::string> properties;  // Sorted.
};

/// The distinct lists of properties that a snapshot's plain objects have.
class Layouts {
 public:
  explicit Layouts(const HeapSnapshot& snapshot);

  /// no_index for a node that is not a plain object.
  std::uint32_t of(NodeIndex node) const { return layout_of_[node]; }

  /// The lists that enough objects share to deserve a name, most common first.
  std::vector<Interface> common_interfaces() const;

  /// By layout, the index of the longest interface whose properties it has, or no_index.
  std::vector<std::uint32_t> match(std::span<const Interface> interfaces) const;

 private:
  struct Layout {
    NodeIndex example;
    std::uint32_t count;
  };

  std::vector<std::string_view> properties(const Layout& layout) const;

  const HeapSnapshot& snapshot_;
  std::vector<Layout> layouts_;
  std::vector<std::uint32_t> layout_of_;
};

}  // namespace porthole::analysis
