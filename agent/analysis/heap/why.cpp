#include "analysis/heap/why.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cctype>
#include <set>

#include "analysis/heap/path_groups.h"
#include "analysis/heap/sizes.h"

namespace porthole::analysis {
namespace {

/// By node: what a wanted object retains, less what the wanted ones below it do, so that sums
/// count nothing twice.
std::vector<std::uint64_t> exclusive_sizes(const HeapSnapshot& snapshot,
                                           const std::vector<bool>& is_wanted) {
  const auto [parent, order] = heap_dominators(snapshot);
  std::vector<std::uint64_t> sizes = shallow_sizes(snapshot);
  for (std::size_t i = order.size() - 1; i > 0; --i) {
    if (!is_wanted[order[i]]) sizes[parent[order[i]]] += sizes[order[i]];
  }
  return sizes;
}

}  // namespace

std::vector<NodeIndex> find_instances(const HeapSnapshot& snapshot, const Classes& classes,
                                      std::string_view name) {
  const std::vector<std::uint64_t> sizes = shallow_sizes(snapshot);
  std::vector<NodeIndex> instances;
  std::vector<NodeIndex> functions;
  for (NodeIndex node = 0; node < snapshot.node_count(); ++node) {
    if (sizes[node] == 0) continue;
    const NodeType type = snapshot.node_types[node];
    const bool has_name = snapshot.name(node) == name;
    if (classes.of(node).name == name || (type == NodeType::Object && has_name)) {
      instances.push_back(node);
    } else if (type == NodeType::Closure && has_name) {
      functions.push_back(node);
    }
  }
  // A lone function of that name is most likely the constructor of a class with no instances.
  return instances.empty() && functions.size() > 1 ? functions : instances;
}

std::vector<std::string> similar_classes(const Classes& classes, std::string_view name) {
  const auto fold = [](unsigned char c) { return std::tolower(c); };
  std::set<std::string> names;
  for (const HeapClass& heap_class : classes.all) {
    if (heap_class.name == name) continue;
    if (!std::ranges::search(heap_class.name, name, {}, fold, fold).empty()) {
      names.insert(heap_class.name);
    }
  }
  std::vector<std::string> result(names.begin(), names.end());
  std::ranges::stable_sort(result, {}, &std::string::size);
  return result;
}

Explanation explain(const HeapSnapshot& snapshot, const std::vector<NodeIndex>& objects,
                    std::size_t max_holdings) {
  std::vector<bool> is_wanted(snapshot.node_count());
  for (const NodeIndex node : objects) is_wanted[node] = true;
  const std::vector<std::uint64_t> sizes = exclusive_sizes(snapshot, is_wanted);
  const RetainerTree tree(snapshot);
  const PathGroups groups(tree);

  struct Members {
    std::vector<NodeIndex> nodes;
    std::uint64_t retained = 0;
  };
  std::vector<Members> found;
  boost::unordered_flat_map<GroupIndex, std::size_t> place_of;
  Explanation result{.count = objects.size()};
  const auto add = [&](NodeIndex node) {
    const auto [entry, is_new] = place_of.try_emplace(groups.of(node), found.size());
    Members& members = is_new ? found.emplace_back() : found[entry->second];
    members.nodes.push_back(node);
    members.retained += sizes[node];
    result.retained += sizes[node];
  };
  for (const NodeIndex node : tree.reached()) {
    if (is_wanted[node]) add(node);
  }
  for (const NodeIndex node : objects) {
    if (groups.of(node) == no_index) add(node);
  }

  std::ranges::stable_sort(found, std::greater(), &Members::retained);
  result.holding_count = found.size();
  found.resize(std::min(found.size(), max_holdings));
  for (const auto& [nodes, retained] : found) {
    result.holdings.push_back({.count = nodes.size(),
                               .retained = retained,
                               .example_id = snapshot.node_ids[nodes.front()],
                               .path = groups.path_of(nodes),
                               .stack = common_stack(snapshot, nodes)});
  }
  return result;
}

}  // namespace porthole::analysis
