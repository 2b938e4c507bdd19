#include "analysis/heap/growth.h"

#include <algorithm>

namespace porthole::analysis {
namespace {

using Point = GroupHistory::Point;
constexpr std::size_t stretches = growth_window - 1;

/// Calls `visit(then, now)` with the two groups of each object that is in both observations.
void for_each_survivor(const Observation& earlier, const Observation& latest, auto visit) {
  auto then = earlier.objects.begin();
  for (const Observation::Object& now : latest.objects) {
    while (then != earlier.objects.end() && then->id < now.id) ++then;
    if (then != earlier.objects.end() && then->id == now.id) visit(then->group, now.group);
  }
}

/// For each of the latest groups, the earlier one that most of its members were in. Going by
/// members and not by path matters, since the shortest path to a container can change.
std::vector<GroupIndex> find_counterparts(const Observation& earlier, const Observation& latest) {
  std::vector<GroupIndex> counterparts(latest.sizes.size(), no_index);
  for (const auto& [signature, group] : latest.by_signature) {
    const auto same_path = earlier.by_signature.find(signature);
    if (same_path != earlier.by_signature.end()) counterparts[group] = same_path->second;
  }
  std::vector<std::uint32_t> lead(latest.sizes.size());  // Boyer and Moore's majority vote.
  for_each_survivor(earlier, latest, [&](GroupIndex then, GroupIndex now) {
    if (lead[now] == 0) counterparts[now] = then;
    lead[now] += counterparts[now] == then ? 1 : -1;
  });
  return counterparts;
}

/// How one quantity changed over the window.
class Trend {
 public:
  Trend(const GroupHistory& history, auto quantity) {
    for (std::size_t i = 0; i < stretches; ++i) {
      const Point& from = history.points[i];
      const Point& to = history.points[i + 1];
      changes_[i] = quantity(to) - quantity(from);
      rounds_[i] = to.rounds - from.rounds;
      total_ += changes_[i];
      total_rounds_ += rounds_[i];
    }
  }

  std::int64_t total() const { return total_; }
  std::size_t rises() const {
    return std::ranges::count_if(changes_, [](std::int64_t change) { return change > 0; });
  }
  bool is_flat() const { return std::ranges::count(changes_, 0) == stretches; }
  bool never_falls() const { return std::ranges::min(changes_) >= 0; }
  bool rose_lately() const { return changes_[stretches - 1] > 0 || changes_[stretches - 2] > 0; }

  /// Rose in every stretch, and is not slowing down as a cache does when it nears its limit.
  bool is_steady() const {
    constexpr double slowest_finish = 0.4;
    const double mean_rate = static_cast<double>(total_) / total_rounds_;
    return rises() == stretches && changes_.back() >= slowest_finish * mean_rate * rounds_.back();
  }

 private:
  std::array<std::int64_t, stretches> changes_{};
  std::array<double, stretches> rounds_{};
  std::int64_t total_ = 0;
  double total_rounds_ = 0;
};

}  // namespace

Observation::Observation(const RetainerTree& tree, const PathGroups& groups,
                         std::uint64_t rounds_run)
    : rounds(rounds_run), sizes(groups.all().size()) {
  const HeapSnapshot& snapshot = tree.snapshot();
  // V8 lists an array's elements twice, on the array and on its backing store.
  std::vector<std::int64_t> hidden_references(sizes.size());
  for (const NodeIndex node : tree.held_by_program()) {
    const GroupIndex group = groups.of(node);
    GroupSize& size = sizes[group];
    size.bytes += static_cast<std::int64_t>(snapshot.size(node));
    std::int64_t& references = tree.is_visible(node) ? size.references : hidden_references[group];
    for (const EdgeIndex edge : edges_of(snapshot, node)) {
      ++(is_strong(snapshot, node, edge) ? references : size.weak_references);
    }
    if (tree.is_visible(node) && snapshot.size(node) > 0) {
      size.objects += 1;
      objects.push_back({snapshot.node_ids[node], group});
    }
  }
  std::ranges::stable_sort(objects, {}, &Object::id);
  for (GroupIndex group = 0; group < sizes.size(); ++group) {
    sizes[group].references = std::max(sizes[group].references, hidden_references[group]);
    by_signature.emplace(groups.all()[group].signature, group);
  }
}

std::vector<GroupHistory> trace_histories(std::span<const Observation> window) {
  const Observation& latest = window.back();
  std::vector<GroupHistory> histories(latest.sizes.size());
  for (std::size_t i = 0; i < growth_window; ++i) {
    const std::vector<GroupIndex> counterparts = find_counterparts(window[i], latest);
    for (GroupIndex group = 0; group < histories.size(); ++group) {
      Point& point = histories[group].points[i];
      point.rounds = window[i].rounds;
      if (counterparts[group] != no_index) point.size = window[i].sizes[counterparts[group]];
    }
    for_each_survivor(window[i], latest, [&](GroupIndex then, GroupIndex now) {
      Point& point = histories[now].points[i];
      point.survivors += 1;
      if (then != counterparts[now]) point.size.objects += 1;
    });
  }
  return histories;
}

Growth judge(const GroupHistory& history) {
  const Trend objects(history, [](const Point& p) { return p.size.objects; });
  const Trend survivors(history, [](const Point& p) { return p.survivors; });
  const bool is_mostly_turnover = objects.total() * 4 < survivors.total();
  if (objects.is_steady()) {
    const bool do_they_stay = survivors.rises() == stretches && !is_mostly_turnover;
    return do_they_stay ? Growth::MoreObjects : Growth::Refilled;
  }

  const GroupSize& first = history.points.front().size;
  const bool is_same_population = objects.total() <= 0 && history.points.back().size.objects > 0;
  if (!is_same_population) return Growth::None;
  const Trend references(history, [](const Point& p) { return p.size.references; });
  if (references.is_steady()) return Growth::BiggerObjects;

  // Bytes decide only where there is nothing to count. Keys that gain a digit do not add up to
  // this much, and a store of raw numbers grows in leaps.
  const Trend weak(history, [](const Point& p) { return p.size.weak_references; });
  const Trend bytes(history, [](const Point& p) { return p.size.bytes; });
  const std::int64_t least_bytes = 256 + 16 * first.objects;
  if (!references.is_flat() || !weak.is_flat() || bytes.total() < least_bytes) return Growth::None;
  const bool grows_in_leaps = bytes.never_falls() && bytes.rises() >= 2 && bytes.rose_lately() &&
                              bytes.rises() < stretches && bytes.total() >= first.bytes;
  return bytes.is_steady() || grows_in_leaps ? Growth::BiggerObjects : Growth::None;
}

}  // namespace porthole::analysis
