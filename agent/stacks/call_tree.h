// Every distinct stack seen while recording, as a tree, so that a stack is one number.
#pragma once

#include <porthole/stack.h>

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <vector>

namespace porthole {

enum class StackId : std::uint32_t { Root = 0 };

/// A node is either a call, or a line of the call that is its parent. Lines have no children, so
/// a caller's line never splits the tree. A parent's id is lower than its children's.
class CallTree {
 public:
  struct Node {
    StackId parent;
    FunctionId function;
    std::uint32_t line;  // 0 for a call.
    std::uint32_t depth;
  };

  /// A deeper stack loses frames from its middle, and shows a marker there. DevTools overflows
  /// its own stack at about 5,000 frames.
  static constexpr std::uint32_t max_depth = 1024;
  static constexpr std::uint32_t frames_kept_at_each_end = 256;

  CallTree();

  StackId call(StackId caller, FunctionId function) {
    return child(caller, static_cast<std::uint32_t>(function));
  }
  StackId line(StackId call, std::uint32_t line) { return child(call, line | line_flag); }

  const Node& operator[](StackId stack) const { return nodes_[static_cast<std::size_t>(stack)]; }
  std::size_t size() const { return nodes_.size(); }

  /// The call itself, for a node that may be one of its lines.
  StackId without_line(StackId stack) const {
    const Node& node = (*this)[stack];
    return node.line != 0 ? node.parent : stack;
  }

 private:
  static constexpr std::uint32_t line_flag = 1U << 31;

  struct Recent {
    std::uint64_t key = 0;
    StackId child = StackId::Root;
  };

  /// A step is a FunctionId, or a line with its flag.
  StackId child(StackId parent, std::uint32_t step) {
    const std::uint64_t key = static_cast<std::uint64_t>(parent) << 32 | step;
    Recent& recent = recent_[(static_cast<std::uint32_t>(parent) * 37 + step) % recent_.size()];
    if (recent.key != key) [[unlikely]] {
      recent = {key, find_or_add(key)};
    }
    return recent.child;
  }

  StackId find_or_add(std::uint64_t key);
  StackId add(const Node& node);
  StackId shortened(StackId stack);

  std::vector<Node> nodes_;
  boost::unordered_flat_map<std::uint64_t, StackId> children_;
  // Every tracked allocation takes two steps, and this halves their cost.
  std::array<Recent, 2048> recent_;
};

}  // namespace porthole
