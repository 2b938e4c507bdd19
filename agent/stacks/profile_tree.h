// The part of the shared call tree that one profile uses, numbered from 0.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <vector>

#include "formats/call_frame.h"
#include "stacks/call_tree.h"
#include "stacks/function_table.h"

namespace porthole {

/// Fills the `frames` and `nodes` of a profile model, parents first.
template <typename Profile>
class ProfileTree {
 public:
  ProfileTree(const CallTree& tree, const FunctionTable& functions, Profile& profile)
      : tree_(tree), functions_(functions), profile_(profile), nodes_(tree.size(), absent) {
    nodes_[0] = add(0, pseudo_function::root);
  }

  /// The profile's node for a stack's innermost call.
  std::uint32_t node(StackId stack) {
    StackId call = tree_.without_line(stack);
    for (; slot(call) == absent; call = tree_[call].parent) missing_.push_back(call);
    std::uint32_t node = slot(call);
    for (; !missing_.empty(); missing_.pop_back()) {
      node = slot(missing_.back()) = add(node, tree_[missing_.back()].function);
    }
    return node;
  }

  /// Appends a node that is not shared with any other stack.
  std::uint32_t add(std::uint32_t parent, FunctionId function) {
    const auto [frame, added] = frames_.try_emplace(function, profile_.frames.size());
    if (added) profile_.frames.push_back(functions_[function]);
    profile_.nodes.push_back({.frame = frame->second, .parent = parent});
    return static_cast<std::uint32_t>(profile_.nodes.size() - 1);
  }

 private:
  static constexpr std::uint32_t absent = ~0U;

  std::uint32_t& slot(StackId stack) { return nodes_[static_cast<std::size_t>(stack)]; }

  const CallTree& tree_;
  const FunctionTable& functions_;
  Profile& profile_;
  std::vector<std::uint32_t> nodes_;
  std::vector<StackId> missing_;
  boost::unordered_flat_map<FunctionId, std::uint32_t> frames_;
};

}  // namespace porthole
