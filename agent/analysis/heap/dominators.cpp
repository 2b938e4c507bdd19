// Lengauer and Tarjan's algorithm with path compression. The shorter Semi-NCA variant is quadratic
// on a linked list whose items are also in a table, which is what every LRU cache looks like.
#include "analysis/heap/dominators.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace porthole::analysis {
namespace {

using Indexes = std::vector<std::uint32_t>;

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

/// A depth-first spanning tree. From here on a node goes by its rank: its place in preorder.
struct SpanningTree {
  Indexes rank_of;  // By node; `none` if out of reach.
  Indexes node_at;  // By rank.
  Indexes parent;   // By rank.
};

void search_from(std::uint32_t start, const FlowGraph& graph, SpanningTree& tree) {
  Indexes resume_at;  // For each node above the current one, its next edge.
  std::uint32_t rank = 0;
  const auto enter = [&](std::uint32_t node) {
    tree.parent.push_back(rank);
    rank = tree.rank_of[node] = tree.node_at.size();
    tree.node_at.push_back(node);
    return graph.first_edge[node];
  };

  std::uint32_t edge = enter(start);
  while (true) {
    const std::uint32_t end = graph.first_edge[tree.node_at[rank] + 1];
    while (edge < end && (!graph.counts[edge] || tree.rank_of[graph.targets[edge]] != none)) ++edge;
    if (edge < end) {
      resume_at.push_back(edge + 1);
      edge = enter(graph.targets[edge]);
    } else if (resume_at.empty()) {
      return;
    } else {
      edge = resume_at.back();
      resume_at.pop_back();
      rank = tree.parent[rank];
    }
  }
}

SpanningTree span(const FlowGraph& graph) {
  const std::size_t node_count = graph.first_edge.size() - 1;
  SpanningTree tree{.rank_of = Indexes(node_count, none)};
  tree.node_at.reserve(node_count);
  tree.parent.reserve(node_count);
  search_from(0, graph, tree);
  if (tree.node_at.size() == node_count) return tree;

  std::vector<bool> is_target(node_count);
  for (std::size_t edge = 0; edge < graph.targets.size(); ++edge) {
    if (graph.counts[edge]) is_target[graph.targets[edge]] = true;
  }
  for (std::uint32_t node = 1; node < node_count; ++node) {
    if (!is_target[node]) search_from(node, graph, tree);
  }
  return tree;
}

/// The edges into each rank, less those that the spanning tree already stands for.
class Predecessors {
 public:
  Predecessors(const FlowGraph& graph, const SpanningTree& tree) : first_(tree.node_at.size() + 1) {
    const auto for_each_edge = [&](auto visit) {
      for (std::uint32_t node = 0; node < tree.rank_of.size(); ++node) {
        const std::uint32_t from = tree.rank_of[node];
        if (from == none) continue;
        for (auto edge = graph.first_edge[node]; edge < graph.first_edge[node + 1]; ++edge) {
          if (!graph.counts[edge]) continue;
          const std::uint32_t to = tree.rank_of[graph.targets[edge]];
          if (tree.parent[to] != from) visit(from, to);
        }
      }
    };
    for_each_edge([&](std::uint32_t, std::uint32_t to) { ++first_[to]; });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    sources_.resize(first_.back());
    for_each_edge([&](std::uint32_t from, std::uint32_t to) { sources_[--first_[to]] = from; });
  }

  std::span<const std::uint32_t> of(std::uint32_t rank) const {
    return std::span(sources_).subspan(first_[rank], first_[rank + 1] - first_[rank]);
  }

 private:
  Indexes first_;
  Indexes sources_;
};

/// The part of the spanning tree that is done: every rank from `first_linked_` up.
class Forest {
 public:
  explicit Forest(const Indexes& parents) : first_linked_(parents.size()) {
    entries_.reserve(parents.size());
    for (std::uint32_t rank = 0; rank < parents.size(); ++rank) {
      entries_.push_back({.ancestor = parents[rank], .best = {rank, rank}});
    }
  }

  struct Best {
    std::uint32_t rank;
    std::uint32_t semidominator;
  };

  void link(std::uint32_t rank, std::uint32_t semidominator) {
    entries_[rank].best.semidominator = semidominator;
    first_linked_ = rank;
  }

  /// The linked ancestor of `rank`, itself included, with the lowest semidominator.
  Best best_above(std::uint32_t rank) {
    std::uint32_t top = rank;
    for (; entries_[top].ancestor >= first_linked_; top = entries_[top].ancestor) {
      path_.push_back(top);
    }
    for (; !path_.empty(); path_.pop_back()) {
      const Entry& above = entries_[top];
      top = path_.back();
      Entry& entry = entries_[top];
      if (above.best.semidominator < entry.best.semidominator) entry.best = above.best;
      entry.ancestor = above.ancestor;
    }
    return entries_[rank].best;
  }

 private:
  struct Entry {
    std::uint32_t ancestor;
    Best best;
  };

  std::vector<Entry> entries_;
  std::uint32_t first_linked_;
  Indexes path_;
};

Indexes dominators_by_rank(const Indexes& parent, const Predecessors& predecessors) {
  const std::uint32_t count = parent.size();
  Forest forest(parent);
  Indexes semidominator(count);
  Indexes first_waiting(count, none);  // The ranks that a rank is the semidominator of.
  Indexes dominator(count);            // While a rank waits, the next in its list.

  for (std::uint32_t rank = count - 1; rank > 0; --rank) {
    std::uint32_t semi = parent[rank];
    for (const std::uint32_t source : predecessors.of(rank)) {
      semi = std::min(semi, forest.best_above(source).semidominator);
    }
    semidominator[rank] = semi;
    forest.link(rank, semi);
    dominator[rank] = std::exchange(first_waiting[semi], rank);

    for (std::uint32_t next = std::exchange(first_waiting[parent[rank]], none); next != none;) {
      const Forest::Best best = forest.best_above(next);
      const bool is_deferred = best.semidominator < semidominator[next];
      next = std::exchange(dominator[next], is_deferred ? best.rank : parent[rank]);
    }
  }
  for (std::uint32_t rank = 1; rank < count; ++rank) {
    if (dominator[rank] != semidominator[rank]) dominator[rank] = dominator[dominator[rank]];
  }
  return dominator;
}

}  // namespace

DominatorTree find_dominators(const FlowGraph& graph) {
  SpanningTree tree = span(graph);
  const Indexes dominator = dominators_by_rank(tree.parent, Predecessors(graph, tree));

  DominatorTree result{.parent = std::move(tree.rank_of), .order = std::move(tree.node_at)};
  for (std::uint32_t node = 0; node < result.parent.size(); ++node) {
    const std::uint32_t rank = result.parent[node];
    if (rank == none) result.order.push_back(node);
    result.parent[node] = rank == none ? 0 : result.order[dominator[rank]];
  }
  return result;
}

}  // namespace porthole::analysis
