#include "analysis/ticks/path_tree.h"

#include <algorithm>

namespace porthole::analysis {

std::vector<PathTree::Row> PathTree::outline(double min_share) const {
  std::vector<std::vector<std::uint32_t>> children(nodes_.size());
  for (std::uint32_t node = 1; node < nodes_.size(); ++node) {
    if (nodes_[node].weight >= min_share * weight()) children[nodes_[node].parent].push_back(node);
  }

  struct Visit {
    std::uint32_t node;
    std::uint32_t depth;
  };
  std::vector<Row> rows;
  for (std::vector<Visit> upcoming{{0, 0}}; !upcoming.empty();) {
    const auto [node, depth] = upcoming.back();
    upcoming.pop_back();
    if (node != 0) rows.push_back({depth - 1, nodes_[node].step, nodes_[node].weight});
    std::ranges::sort(children[node], {},
                      [this](auto each) { return std::pair(nodes_[each].weight, each); });
    for (const std::uint32_t each : children[node]) upcoming.push_back({each, depth + 1});
  }
  return rows;
}

std::uint32_t PathTree::child(std::uint32_t parent, std::uint32_t step) {
  const auto [entry, added] = children_.try_emplace(std::uint64_t{parent} << 32 | step,
                                                    static_cast<std::uint32_t>(nodes_.size()));
  if (added) nodes_.push_back({parent, step});
  return entry->second;
}

}  // namespace porthole::analysis
