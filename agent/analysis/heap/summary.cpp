#include "analysis/heap/summary.h"

#include <algorithm>

#include "analysis/heap/sizes.h"

namespace porthole::analysis {
namespace {

struct SizedTree {
  DominatorTree tree;
  std::vector<std::uint64_t> shallow;
  std::vector<std::uint64_t> retained;
};

std::vector<HeapSummary::ClassTotals> total_by_class(const SizedTree& heap,
                                                     const Classes& classes) {
  // In the dominator tree's preorder, all that a node dominates is the range after it.
  const auto& [parent, order] = heap.tree;
  std::vector<std::uint32_t> span(order.size(), 1);
  for (std::size_t i = order.size() - 1; i > 0; --i) span[parent[order[i]]] += span[order[i]];
  std::vector<NodeIndex> preorder(order.size());
  std::vector<std::uint32_t> next_place(order.size(), 1);
  for (const NodeIndex node : std::span(order).subspan(1)) {
    const std::uint32_t place = next_place[parent[node]];
    next_place[parent[node]] += span[node];
    next_place[node] = place + 1;
    preorder[place] = node;
  }

  std::vector<HeapSummary::ClassTotals> totals(classes.all.size());
  std::vector<std::uint32_t> counted_until(classes.all.size());
  for (std::uint32_t place = 0; place < preorder.size(); ++place) {
    const NodeIndex node = preorder[place];
    if (heap.shallow[node] == 0) continue;
    const ClassIndex index = classes.index_of[node];
    totals[index].index = index;
    totals[index].count += 1;
    totals[index].shallow += heap.shallow[node];
    if (place >= counted_until[index]) {
      totals[index].retained += heap.retained[node];
      counted_until[index] = place + span[node];
    }
  }
  std::erase_if(totals, [](const auto& total) { return total.count == 0; });
  std::ranges::stable_sort(totals, std::greater(), &HeapSummary::ClassTotals::retained);
  return totals;
}

/// Whether an object of the same class just above holds little more than this one does.
bool is_later_link(const SizedTree& heap, const Classes& classes, NodeIndex node) {
  constexpr int longest_link = 6;
  NodeIndex above = heap.tree.parent[node];
  for (int step = 0; step < longest_link && above != root_node; ++step) {
    if (heap.retained[above] / 2 > heap.retained[node]) return false;
    if (classes.index_of[above] == classes.index_of[node]) return true;
    above = heap.tree.parent[above];
  }
  return false;
}

std::vector<HeapSummary::Dominator> biggest_dominators(const HeapSnapshot& snapshot,
                                                       const SizedTree& heap,
                                                       const Classes& classes, std::size_t limit) {
  constexpr double wrapper_share = 0.9;
  const auto& [parent, order] = heap.tree;
  std::vector<std::uint64_t> largest_below(order.size());
  std::vector<NodeIndex> found;
  for (std::size_t i = order.size() - 1; i > 0; --i) {
    const NodeIndex node = order[i];
    std::uint64_t largest = largest_below[node];
    if (heap.shallow[node] > 0 && can_be_named(snapshot, node) &&
        !is_later_link(heap, classes, node)) {
      if (largest < wrapper_share * heap.retained[node]) found.push_back(node);
      largest = heap.retained[node];
    }
    largest_below[parent[node]] = std::max(largest_below[parent[node]], largest);
  }

  const auto end = found.begin() + std::min(limit, found.size());
  std::ranges::partial_sort(found, end, [&](NodeIndex a, NodeIndex b) {
    return std::pair(heap.retained[a], b) > std::pair(heap.retained[b], a);
  });
  std::vector<HeapSummary::Dominator> result;
  for (const NodeIndex node : std::span(found.begin(), end)) {
    result.push_back({node, heap.shallow[node], heap.retained[node]});
  }
  return result;
}

}  // namespace

HeapSummary summarize(const HeapSnapshot& snapshot, std::size_t max_dominators) {
  // The dominators come first, since finding them takes the most memory.
  SizedTree heap{.tree = heap_dominators(snapshot)};
  Classes classes = classify(snapshot);
  heap.shallow = shallow_sizes(snapshot);
  heap.retained = retained_sizes(heap.tree, heap.shallow);

  HeapSummary summary{.total_size = heap.retained[root_node],
                      .classes = total_by_class(heap, classes),
                      .dominators = biggest_dominators(snapshot, heap, classes, max_dominators)};
  for (const auto& totals : summary.classes) summary.object_count += totals.count;
  summary.classification = std::move(classes);
  return summary;
}

}  // namespace porthole::analysis
