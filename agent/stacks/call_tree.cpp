#include "stacks/call_tree.h"

#include <array>

#include "stacks/function_table.h"

namespace porthole {

CallTree::CallTree() : nodes_{{StackId::Root, pseudo_function::root, 0, 0}} {}

StackId CallTree::add_call(StackId caller, FunctionId function) {
  const std::uint32_t depth = (*this)[caller].depth;
  // Endless recursion comes round to the same shortened stacks, so it adds no more nodes.
  const StackId stack =
      depth < max_depth ? add({caller, function, 0, depth + 1}) : call(shortened(caller), function);
  children_.emplace(key(caller, static_cast<std::uint32_t>(function)), stack);
  return stack;
}

StackId CallTree::add_line(StackId call, std::uint32_t line) {
  const StackId stack = add({call, (*this)[call].function, line, (*this)[call].depth});
  children_.emplace(key(call, line | line_flag), stack);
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
