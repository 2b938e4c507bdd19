// Puts together the objects that are held in the same way: all the sessions in one cache, or all
// the links of one list.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "analysis/heap/retainers.h"

namespace porthole::analysis {

using GroupIndex = std::uint32_t;

/// Two objects share a group if they are of one kind and their paths differ only in indexes, in
/// keys that came from data, or in how far along a list they are. The groups form a tree.
class PathGroups {
 public:
  struct Group {
    GroupIndex parent;        // Lower than the group's own index. Group 0 holds the root.
    std::uint64_t signature;  // The same for the same path in another snapshot.
  };

  explicit PathGroups(const RetainerTree& tree);

  std::span<const Group> all() const { return groups_; }
  /// A node that is not visible is in its owner's group, and one without a path in none: no_index.
  GroupIndex of(NodeIndex node) const { return group_of_[node]; }

  /// The path that some nodes have in common. They come in the order of RetainerTree::reached().
  RetainerPath path_of(std::span<const NodeIndex> members) const;

 private:
  class Builder;

  const RetainerTree& tree_;
  std::vector<Group> groups_;
  std::vector<GroupIndex> group_of_;
  std::vector<bool> is_keyed_;  // By node: whether an index or a data key leads to it.
};

}  // namespace porthole::analysis
