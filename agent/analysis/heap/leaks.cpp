#include "analysis/heap/leaks.h"

#include <algorithm>
#include <map>

#include "analysis/heap/classes.h"

namespace porthole::analysis {
namespace {

constexpr std::size_t max_dragged = 4;
constexpr std::size_t max_leaks = 100;

/// A group that grows.
struct Suspect {
  GroupIndex group;
  Growth growth;
  bool is_outermost;  // No group above it gains objects.
  double bytes;       // Per round.
  double bytes_with_descendants;
};

/// The suspects in one container, the container itself included.
struct Case {
  std::vector<Suspect> suspects;
  double bytes = 0;
};

double per_round(const GroupHistory& history, std::int64_t GroupSize::* quantity) {
  const GroupHistory::Point& first = history.points.front();
  const GroupHistory::Point& last = history.points.back();
  return static_cast<double>(last.size.*quantity - first.size.*quantity) /
         static_cast<double>(last.rounds - first.rounds);
}

/// By group. A buffer whose flushes keep time with the snapshots looks bigger at each, and only
/// its contents give it away.
std::vector<Growth> judge_all(const PathGroups& groups, std::span<const GroupHistory> histories) {
  std::vector<Growth> verdicts(histories.size());
  for (GroupIndex group = 1; group < histories.size(); ++group) {
    verdicts[group] = judge(histories[group]);
    if (verdicts[group] != Growth::Refilled) continue;
    verdicts[group] = Growth::None;
    Growth& container = verdicts[groups.all()[group].parent];
    if (container == Growth::BiggerObjects) container = Growth::None;
  }
  return verdicts;
}

std::vector<Case> gather_cases(const PathGroups& groups, std::span<const GroupHistory> histories) {
  struct Place {
    Case* found = nullptr;
    std::size_t outermost = 0;
  };
  const std::vector<Growth> verdicts = judge_all(groups, histories);
  std::map<GroupIndex, Case> by_container;
  std::vector<Place> places(histories.size());
  for (GroupIndex group = 1; group < histories.size(); ++group) {
    const GroupIndex parent = groups.all()[group].parent;
    const Place above = places[group] = places[parent];
    const Growth growth = verdicts[group];
    if (growth == Growth::None) continue;

    const bool is_outermost = above.found == nullptr;
    const GroupIndex container = growth == Growth::MoreObjects ? parent : group;
    Case& found = is_outermost ? by_container[container] : *above.found;
    if (is_outermost && growth == Growth::MoreObjects)
      places[group] = {&found, found.suspects.size()};
    const double bytes = std::max(0.0, per_round(histories[group], &GroupSize::bytes));
    found.suspects.push_back({group, growth, is_outermost, bytes, bytes});
    found.bytes += bytes;
    if (!is_outermost) found.suspects[above.outermost].bytes_with_descendants += bytes;
  }

  std::vector<Case> cases;
  cases.reserve(by_container.size());
  for (auto& [container, found] : by_container) cases.push_back(std::move(found));
  std::ranges::stable_sort(cases, std::greater(), &Case::bytes);
  cases.resize(std::min(cases.size(), max_leaks));
  return cases;
}

class Reporter {
 public:
  Reporter(const RetainerTree& tree, const PathGroups& groups,
           std::span<const GroupHistory> histories, std::span<const Case> cases)
      : snapshot_(tree.snapshot()),
        groups_(groups),
        histories_(histories),
        classes_(classify(snapshot_)),
        scripts_(find_script_names(snapshot_)) {
    for (const Case& found : cases) {
      for (const Suspect& suspect : found.suspects) members_.try_emplace(suspect.group);
    }
    for (const NodeIndex node : tree.held_by_program()) {
      const auto entry = members_.find(groups.of(node));
      if (entry == members_.end()) continue;
      (tree.is_visible(node) ? entry->second.objects : entry->second.stores).push_back(node);
    }
  }

  Leak report(Case found) const {
    auto& suspects = found.suspects;
    // The culprit is what was put in the container, and a value rather than its key.
    const auto culprit = std::ranges::max_element(suspects, {}, [&](const Suspect& suspect) {
      const NodeIndex example = members_.at(suspect.group).objects.front();
      return std::tuple(suspect.is_outermost, suspect.growth == Growth::MoreObjects,
                        !is_scalar(example), suspect.bytes_with_descendants);
    });
    Leak leak{.culprit = describe(*culprit),
              .path = groups_.path_of(members_.at(culprit->group).objects),
              .bytes = found.bytes};

    suspects.erase(culprit);
    std::ranges::stable_sort(suspects, std::greater(), &Suspect::bytes);
    suspects.resize(std::min(suspects.size(), max_dragged));
    for (const Suspect& suspect : suspects) leak.dragged.push_back(describe(suspect));
    return leak;
  }

 private:
  struct Members {
    std::vector<NodeIndex> objects;
    std::vector<NodeIndex> stores;
  };

  bool is_scalar(NodeIndex node) const {
    const NodeType type = snapshot_.node_types[node];
    return type == NodeType::String || type == NodeType::ConcatenatedString ||
           type == NodeType::Number;
  }

  GrowingObjects describe(const Suspect& suspect) const {
    const auto& [objects, stores] = members_.at(suspect.group);
    const GroupHistory& history = histories_[suspect.group];
    GrowingObjects result{.class_name = classes_.of(objects.back()).name,
                          .growth = suspect.growth,
                          .count = history.points.back().size.objects,
                          .objects = per_round(history, &GroupSize::objects),
                          .references = per_round(history, &GroupSize::references),
                          .bytes = suspect.bytes,
                          .example_id = snapshot_.node_ids[objects.back()]};
    // A container gets a new backing store on the line that fills it.
    if (suspect.growth == Growth::BiggerObjects) result.stack = common_stack(snapshot_, stores);
    if (result.stack.empty()) result.stack = common_stack(snapshot_, objects);
    if (const SourceFrame* site = allocation_site(result.stack)) result.site = *site;
    if (!result.site || !result.site->is_exact) place_closure(objects.back(), result.site);
    return result;
  }

  /// V8 records the function that allocated, not the line. But a closure is made where it is
  /// written.
  void place_closure(NodeIndex node, std::optional<SourceFrame>& site) const {
    if (snapshot_.node_types[node] != NodeType::Closure) return;
    const auto location = std::ranges::find(snapshot_.locations, node, &formats::LocationRow::node);
    if (location == snapshot_.locations.end()) return;
    const std::string& script = scripts_.at(location->script_id);
    if (script.empty() || (site && site->script != script)) return;
    site = {site ? site->function : "", script, location->line + 1, true};
  }

  const HeapSnapshot& snapshot_;
  const PathGroups& groups_;
  std::span<const GroupHistory> histories_;
  Classes classes_;
  ScriptNames scripts_;
  boost::unordered_flat_map<GroupIndex, Members> members_;
};

}  // namespace

std::vector<Leak> LeakFinder::add(const HeapSnapshot& snapshot, std::uint64_t rounds) {
  const RetainerTree tree(snapshot);
  const PathGroups groups(tree);
  if (is_ready()) window_.erase(window_.begin());
  window_.emplace_back(tree, groups, rounds);
  if (!is_ready()) return {};

  const std::vector<GroupHistory> histories = trace_histories(window_);
  const std::vector<Case> cases = gather_cases(groups, histories);
  if (cases.empty()) return {};
  const Reporter reporter(tree, groups, histories, cases);
  std::vector<Leak> leaks;
  leaks.reserve(cases.size());
  for (const Case& found : cases) {
    Leak& leak = leaks.emplace_back(reporter.report(found));
    // V8 loses stacks, so what an earlier snapshot knew is kept.
    const auto earlier = std::ranges::find(last_leaks_, leak.path, &Leak::path);
    if (!leak.culprit.site && earlier != last_leaks_.end()) {
      leak.culprit.site = earlier->culprit.site;
      leak.culprit.stack = earlier->culprit.stack;
    }
  }
  last_leaks_ = leaks;
  return leaks;
}

}  // namespace porthole::analysis
