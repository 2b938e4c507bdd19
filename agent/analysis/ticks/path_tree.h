// Sums weights along paths of numbers, such as the frames of many stacks.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <vector>

namespace porthole::analysis {

class PathTree {
 public:
  struct Node {
    std::uint32_t parent = 0;
    std::uint32_t step = 0;
    std::uint64_t weight = 0;  // Of all paths that reach or pass it.
  };
  struct Row {
    std::uint32_t depth;  // 0 for a path's first step.
    std::uint32_t step;
    std::uint64_t weight;
  };

  /// Returns the node at which the path ends.
  template <typename Steps>
  std::uint32_t add(const Steps& path, std::uint64_t weight = 1) {
    std::uint32_t node = 0;
    nodes_[node].weight += weight;
    for (const std::uint32_t step : path) {
      node = child(node, step);
      nodes_[node].weight += weight;
    }
    return node;
  }

  /// The first is the root. A parent comes before its children.
  const std::vector<Node>& nodes() const { return nodes_; }
  std::uint64_t weight() const { return nodes_.front().weight; }

  /// The nodes of at least this share of the weight, each followed by its children, heaviest first.
  std::vector<Row> outline(double min_share) const;

 private:
  std::uint32_t child(std::uint32_t parent, std::uint32_t step);

  std::vector<Node> nodes_{Node{}};
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> children_;
};

}  // namespace porthole::analysis
