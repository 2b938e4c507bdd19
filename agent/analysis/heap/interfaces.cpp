#include "analysis/heap/interfaces.h"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "cdp/json_writer.h"
#include "cdp/wtf8.h"

namespace porthole::analysis {
namespace {

// DevTools' own limits.
constexpr std::size_t max_name_length = 120;
constexpr std::size_t min_objects = 2;
constexpr std::size_t rarest_share = 1000;

std::string spelled(std::string_view property) {
  if (property.find_first_of(",'\"{}") == std::string_view::npos) return std::string(property);
  std::string quoted;
  cdp::JsonWriter(quoted).value(property);
  return quoted;
}

/// The interface that a list of properties suggests: as many of them as fit in a name.
Interface propose(const std::vector<std::string_view>& properties) {
  Interface result{.name = "{"};
  std::size_t length = 1;  // In UTF-16 units.
  for (const std::string_view property : properties) {
    if (property == "__proto__") continue;
    std::string word = spelled(property);
    if (length > 1) {
      if (length + cdp::to_utf16(word).size() > max_name_length) break;
      word.insert(0, ", ");
    }
    length += cdp::to_utf16(word).size();
    result.name += word;
    result.properties.emplace_back(property);
  }
  result.name += '}';
  std::ranges::sort(result.properties);
  return result;
}

}  // namespace

Layouts::Layouts(const HeapSnapshot& snapshot)
    : snapshot_(snapshot), layout_of_(snapshot.node_count(), no_index) {
  boost::unordered_flat_map<std::vector<std::uint32_t>, std::uint32_t> indexes;
  std::vector<std::uint32_t> labels;
  for (NodeIndex node = 0; node < snapshot.node_count(); ++node) {
    if (snapshot.node_types[node] != NodeType::Object || snapshot.name(node) != "Object") continue;
    labels.clear();
    for (const EdgeIndex edge : edges_of(snapshot, node)) {
      if (snapshot.edge_types[edge] != EdgeType::Property) continue;
      labels.push_back(snapshot.edge_labels[edge]);
    }
    const auto [entry, is_new] = indexes.try_emplace(labels, layouts_.size());
    if (is_new) layouts_.push_back({node, 0});
    ++layouts_[entry->second].count;
    layout_of_[node] = entry->second;
  }
}

std::vector<std::string_view> Layouts::properties(const Layout& layout) const {
  std::vector<std::string_view> names;
  for (const EdgeIndex edge : edges_of(snapshot_, layout.example)) {
    if (snapshot_.edge_types[edge] == EdgeType::Property) {
      names.push_back(snapshot_.edge_name(edge));
    }
  }
  return names;
}

std::vector<Interface> Layouts::common_interfaces() const {
  std::vector<Layout> candidates;  // Each with the count of all layouts that suggest its name.
  boost::unordered_flat_map<std::string, std::size_t> indexes;
  std::size_t total = 0;
  for (const Layout& layout : layouts_) {
    total += layout.count;
    Interface proposal = propose(properties(layout));
    if (proposal.properties.empty()) continue;
    const auto [entry, is_new] = indexes.try_emplace(std::move(proposal.name), candidates.size());
    if (is_new) candidates.push_back({layout.example, 0});
    candidates[entry->second].count += layout.count;
  }
  std::erase_if(candidates, [&](const Layout& candidate) {
    return candidate.count < min_objects || candidate.count * rarest_share < total;
  });
  std::ranges::stable_sort(candidates, std::greater(), &Layout::count);

  std::vector<Interface> interfaces;
  interfaces.reserve(candidates.size());
  for (const Layout& candidate : candidates) interfaces.push_back(propose(properties(candidate)));
  return interfaces;
}

std::vector<std::uint32_t> Layouts::match(std::span<const Interface> interfaces) const {
  // An interface is filed under the property that fewest others have, and tried only for layouts
  // that have it.
  boost::unordered_flat_map<std::string_view, std::size_t> uses;
  for (const Interface& interface : interfaces) {
    for (const std::string& property : interface.properties) ++uses[property];
  }
  boost::unordered_flat_map<std::string_view, std::vector<std::uint32_t>> filed;
  for (std::uint32_t index = 0; index < interfaces.size(); ++index) {
    const auto rarest = std::ranges::min_element(
        interfaces[index].properties, {}, [&](const std::string& name) { return uses.at(name); });
    filed[*rarest].push_back(index);
  }

  const auto is_better = [&](std::uint32_t a, std::uint32_t b) {
    if (b == no_index) return true;
    return std::pair(interfaces[a].properties.size(), b) >
           std::pair(interfaces[b].properties.size(), a);
  };
  std::vector<std::uint32_t> matches(layouts_.size(), no_index);
  for (std::size_t layout = 0; layout < layouts_.size(); ++layout) {
    std::vector<std::string_view> names = properties(layouts_[layout]);
    std::ranges::sort(names);
    for (const std::string_view name : names) {
      const auto found = filed.find(name);
      if (found == filed.end()) continue;
      for (const std::uint32_t index : found->second) {
        const auto& wanted = interfaces[index].properties;
        if (is_better(index, matches[layout]) &&
            std::includes(names.begin(), names.end(), wanted.begin(), wanted.end())) {
          matches[layout] = index;
        }
      }
    }
  }
  return matches;
}

}  // namespace porthole::analysis
