#include "stacks/stack_reader.h"

namespace porthole {

StackReader::Lease StackReader::lease() {
  if (Lease shared = leased_.lock()) return shared;
  Lease fresh(new CallTree, [this](const CallTree* tree) {
    cache_base_ += static_cast<std::uint32_t>(tree->size());
    tree_ = nullptr;
    frames_ = std::vector<StackFrame>();
    delete tree;
  });
  leased_ = fresh;
  tree_ = fresh.get();
  return fresh;
}

bool StackReader::frame(const StackFrame& frame) {
  // Field by field: a wide load of what the host has just stored narrowly would stall.
  StackFrame& copy = frames_.emplace_back();
  copy.function = frame.function;
  copy.line = frame.line;
  copy.cache = frame.cache;
  saw_script_ |= frame.line != 0;
  return !(saw_script_ && is_cached(frame));
}

StackId StackReader::read(Leaf leaf) {
  frames_.clear();
  saw_script_ = false;
  if (host_ != nullptr) host_->walk(*this);
  if (frames_.empty()) return outside_script(pseudo_function::program);

  const StackFrame* innermost = frames_.data();
  if (leaf == Leaf::Script && saw_script_) {
    while (innermost->line == 0) ++innermost;
  }
  StackId stack = StackId::Root;
  for (const StackFrame* frame = frames_.data() + frames_.size(); frame != innermost;) {
    --frame;
    if (is_cached(*frame)) {
      stack = static_cast<StackId>(*frame->cache - cache_base_);
      continue;
    }
    stack = tree_->call(stack, frame->function);
    if (frame->cache != nullptr) *frame->cache = static_cast<std::uint32_t>(stack) + cache_base_;
  }
  return innermost->line != 0 ? tree_->line(stack, innermost->line) : stack;
}

}  // namespace porthole
