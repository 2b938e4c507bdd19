#include "stacks/call_tree.h"

#include "stacks/function_table.h"

namespace porthole {

CallTree::CallTree() : nodes_{{StackId::Root, pseudo_function::root, 0, 0}} {}

StackId CallTree::find_or_add(std::uint64_t key) {
  if (const auto known = children_.find(key); known != children_.end()) return known->second;
  const auto parent = static_cast<StackId>(key >> 32);
  const auto step = static_cast<std::uint32_t>(key);
  const Node above = (*this)[parent];
  StackId stack{};
  if ((step & line_flag) != 0) {
    stack = add({parent, above.function, step & ~line_flag, above.depth});
  } else if (above.depth < max_depth) {
    stack = add({parent, FunctionId{step}, 0, above.depth + 1});
  } else {
    // Endless recursion comes round to the same shortened stacks, so it adds no more nodes.
    stack = child(shortened(parent), step);
  }
  children_.emplace(key, stack);
  return stack;
}

StackId CallTree::add(const Node& node) {
  nodes_.push_back(node);
  return static_cast<StackId>(nodes_.size() - 1);
}

StackId CallTree::shortened(StackId stack) {
  std::array<FunctionId, frames_kept_at_each_end> innermost{};
  for (auto frame = innermost.rbegin(); frame != innermost.rend(); ++frame) {
    *frame = (*this)[stack].function;
    stack = (*this)[stack].parent;
  }
  while ((*this)[stack].depth > frames_kept_at_each_end) stack = (*this)[stack].parent;
  stack = call(stack, pseudo_function::truncated);
  for (const FunctionId function : innermost) stack = call(stack, function);
  return stack;
}

}  // namespace porthole
