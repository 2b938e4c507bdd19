#include "analysis/heap/dominators.h"

#include <catch2/catch.hpp>
#include <random>

namespace porthole::analysis {
namespace {

using Indexes = std::vector<std::uint32_t>;
using Successors = std::vector<Indexes>;

/// Between the real edges go others that do not count.
DominatorTree dominators_of(const Successors& graph) {
  Indexes first_edge{0};
  Indexes targets;
  std::vector<bool> counts;
  for (const Indexes& successors : graph) {
    for (const std::uint32_t target : successors) {
      targets.insert(targets.end(),
                     {target, static_cast<std::uint32_t>(graph.size() - 1 - target)});
      counts.insert(counts.end(), {true, false});
    }
    first_edge.push_back(targets.size());
  }
  return find_dominators({first_edge, targets, counts});
}

std::vector<bool> reachable_without(const Successors& graph, std::uint32_t removed) {
  std::vector<bool> seen(graph.size());
  for (Indexes pending{0}; !pending.empty();) {
    const std::uint32_t node = pending.back();
    pending.pop_back();
    if (node == removed || seen[node]) continue;
    seen[node] = true;
    pending.insert(pending.end(), graph[node].begin(), graph[node].end());
  }
  return seen;
}

/// By the definition: of the nodes whose removal cuts one off, that which cuts off fewest.
Indexes naive_dominators(Successors graph) {
  std::vector<bool> is_target(graph.size());
  for (const Indexes& successors : graph) {
    for (const std::uint32_t target : successors) is_target[target] = true;
  }
  for (std::uint32_t node = 1; node < graph.size(); ++node) {
    if (!is_target[node]) graph[0].push_back(node);
  }
  const std::vector<bool> reachable = reachable_without(graph, graph.size());
  Indexes parent(graph.size());
  std::vector<std::ptrdiff_t> most_left(graph.size());
  for (std::uint32_t removed = 1; removed < graph.size(); ++removed) {
    const std::vector<bool> seen = reachable_without(graph, removed);
    const auto left = std::count(seen.begin(), seen.end(), true);
    for (std::uint32_t node = 1; node < graph.size(); ++node) {
      if (node == removed || !reachable[node] || seen[node] || left <= most_left[node]) continue;
      most_left[node] = left;
      parent[node] = removed;
    }
  }
  return parent;
}

TEST_CASE("dominators agree with their definition on random graphs") {
  for (unsigned seed = 0; seed < 600; ++seed) {
    std::mt19937 random(seed);
    Successors graph(1 + random() % 50);
    // Edges to near nodes make the tree deep, and the rest cross it.
    for (std::uint32_t node = 1; node < graph.size(); ++node) {
      if (random() % 10 != 0) graph[node - 1 - random() % std::min(node, 3U)].push_back(node);
    }
    for (std::size_t extra = random() % (2 * graph.size()); extra > 0; --extra) {
      graph[random() % graph.size()].push_back(random() % graph.size());
    }
    for (Indexes& successors : graph) std::shuffle(successors.begin(), successors.end(), random);

    CAPTURE(seed);
    const DominatorTree tree = dominators_of(graph);
    REQUIRE(tree.parent == naive_dominators(graph));
    std::vector<bool> is_listed(graph.size());
    REQUIRE(std::ranges::all_of(tree.order, [&](std::uint32_t node) {
      is_listed[node] = true;
      return static_cast<bool>(is_listed[tree.parent[node]]);
    }));
    REQUIRE(is_listed == std::vector<bool>(tree.order.size(), true));
  }
}

TEST_CASE("a long list whose items are also in a table takes neither stack nor quadratic time") {
  constexpr std::uint32_t links = 100'000;
  constexpr std::uint32_t table = 2 * links + 1;
  Successors graph(table + 1);
  graph[0] = {1, table};
  for (std::uint32_t link = 1; link <= links; ++link) {
    if (link < links) graph[link].push_back(link + 1);
    graph[link].push_back(links + link);
    graph[table].push_back(links + link);
  }
  const DominatorTree tree = dominators_of(graph);
  CHECK(tree.parent[links] == links - 1);
  CHECK(tree.parent[2 * links] == 0);
}

}  // namespace
}  // namespace porthole::analysis
