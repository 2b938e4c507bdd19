// Finds the children in a tree that is stored as a list of parents.
#pragma once

#include <cstdint>
#include <vector>

namespace porthole::formats {

/// Node 0 is the root and nobody's child, so 0 also means "no more".
class Children {
 public:
  template <typename Node>
  explicit Children(const std::vector<Node>& nodes) : first_(nodes.size()), next_(nodes.size()) {
    for (auto node = static_cast<std::uint32_t>(nodes.size()); node-- > 1;) {
      next_[node] = first_[nodes[node].parent];
      first_[nodes[node].parent] = node;
    }
  }

  std::uint32_t first(std::uint32_t parent) const { return first_[parent]; }
  std::uint32_t next(std::uint32_t sibling) const { return next_[sibling]; }

  /// Calls `enter(node)` before each node's children and `leave()` after them.
  template <typename Enter, typename Leave>
  void walk(Enter enter, Leave leave) const {
    if (first_.empty()) return;
    enter(0);
    for (std::vector<std::uint32_t> upcoming{first(0)}; !upcoming.empty();) {
      const std::uint32_t node = upcoming.back();
      if (node == 0) {
        upcoming.pop_back();
        leave();
      } else {
        upcoming.back() = next(node);
        upcoming.push_back(first(node));
        enter(node);
      }
    }
  }

 private:
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> next_;
};

}  // namespace porthole::formats
