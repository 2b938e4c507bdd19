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

/// What is known of each rank. The ranks are done from the last to the first, and one that is done
/// is linked to its parent.
class Forest {
 public:
  struct Entry {
    std::uint32_t ancestor;  // The parent, until the path is compressed.
    /// The lowest found so far. Once linked, the lowest on the path to `ancestor`.
    std::uint32_t semidominator;
    /// The first of the ranks that this is the semidominator of. They are all dealt with by the
    /// time it is linked, and then this is the rank on that path which has `semidominator`.
    std::uint32_t rank = none;
  };

  explicit Forest(const Indexes& parents) : first_linked_(parents.size()) {
    entries_.reserve(parents.size());
    for (const std::uint32_t parent : parents) entries_.push_back({parent, parent});
  }

  Entry& operator[](std::uint32_t rank) { return entries_[rank]; }
  std::uint32_t size() const { return entries_.size(); }

  void offer_semidominator(std::uint32_t rank, std::uint32_t candidate) {
    entries_[rank].semidominator = std::min(entries_[rank].semidominator, candidate);
  }
  void link(std::uint32_t rank) { first_linked_ = entries_[rank].rank = rank; }

  /// The entry of a linked rank, with its path made to cover all its linked ancestors.
  const Entry& compress(std::uint32_t rank) {
    std::uint32_t top = rank;
    for (; entries_[top].ancestor >= first_linked_; top = entries_[top].ancestor) {
      path_.push_back(top);
    }
    for (; !path_.empty(); path_.pop_back()) {
      const Entry& above = entries_[top];
      top = path_.back();
      Entry& entry = entries_[top];
      if (above.semidominator < entry.semidominator) entry = above;
      entry.ancestor = above.ancestor;
    }
    return entries_[rank];
  }

 private:
  std::vector<Entry> entries_;
  std::uint32_t first_linked_;
  Indexes path_;
};

/// The edges into each rank from higher ones. An edge from a lower rank needs no search of the
/// forest, so it is offered to it at once, and takes no memory.
class Predecessors {
 public:
  Predecessors(const FlowGraph& graph, const Indexes& rank_of, Forest& forest)
      : first_(forest.size() + 1) {
    const auto for_each_edge = [&](auto visit) {
      for (std::uint32_t node = 0; node < rank_of.size(); ++node) {
        const std::uint32_t from = rank_of[node];
        if (from == none) continue;
        for (auto edge = graph.first_edge[node]; edge < graph.first_edge[node + 1]; ++edge) {
          if (graph.counts[edge]) visit(from, rank_of[graph.targets[edge]]);
        }
      }
    };
    for_each_edge([&](std::uint32_t from, std::uint32_t to) {
      if (from > to) ++first_[to];
      if (from < to) forest.offer_semidominator(to, from);
    });
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
    sources_.resize(first_.back());
    for_each_edge([&](std::uint32_t from, std::uint32_t to) {
      if (from > to) sources_[--first_[to]] = from;
    });
  }

  std::span<const std::uint32_t> of(std::uint32_t rank) const {
    return std::span(sources_).subspan(first_[rank], first_[rank + 1] - first_[rank]);
  }

 private:
  Indexes first_;
  Indexes sources_;
};

/// Empties `tree.rank_of` and `tree.parent` as it goes, since this is a report's peak of memory.
Indexes dominators_by_rank(const FlowGraph& graph, SpanningTree& tree) {
  Forest forest(std::exchange(tree.parent, Indexes()));
  const Predecessors predecessors(graph, std::exchange(tree.rank_of, Indexes()), forest);
  Indexes dominator(forest.size());  // While a rank waits, the next in its semidominator's list.
  std::vector<bool> is_deferred(forest.size());

  for (std::uint32_t rank = forest.size() - 1; rank > 0; --rank) {
    for (const std::uint32_t source : predecessors.of(rank)) {
      forest.offer_semidominator(rank, forest.compress(source).semidominator);
    }
    const std::uint32_t parent = forest[rank].ancestor;
    dominator[rank] = std::exchange(forest[forest[rank].semidominator].rank, rank);
    forest.link(rank);

    for (std::uint32_t next = std::exchange(forest[parent].rank, none); next != none;) {
      const Forest::Entry& lowest = forest.compress(next);
      is_deferred[next] = lowest.semidominator < parent;
      const std::uint32_t found = is_deferred[next] ? lowest.rank : parent;
      next = std::exchange(dominator[next], found);
    }
  }
  for (std::uint32_t rank = 1; rank < forest.size(); ++rank) {
    if (is_deferred[rank]) dominator[rank] = dominator[dominator[rank]];
  }
  return dominator;
}

}  // namespace

DominatorTree find_dominators(const FlowGraph& graph) {
  SpanningTree tree = span(graph);
  const Indexes dominator = dominators_by_rank(graph, tree);

  DominatorTree result{.parent = Indexes(graph.first_edge.size() - 1, none),
                       .order = std::move(tree.node_at)};
  for (std::uint32_t rank = 0; rank < dominator.size(); ++rank) {
    result.parent[result.order[rank]] = result.order[dominator[rank]];
  }
  for (std::uint32_t node = 0; node < result.parent.size(); ++node) {
    if (result.parent[node] != none) continue;
    result.parent[node] = 0;
    result.order.push_back(node);
  }
  return result;
}

}  // namespace porthole::analysis
