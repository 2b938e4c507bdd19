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

bool StackReader::frame(StackFrame frame) {
  if (unused_frame_ == frames_.end()) [[unlikely]] {
    return grow_and_add(frame);
  }
  *unused_frame_++ = frame;
  saw_script_ |= frame.line != 0;
  return !(saw_script_ && is_cached(frame));
}

// Apart, so that the usual path saves no registers.
[[gnu::noinline]] bool StackReader::grow_and_add(StackFrame added) {
  const std::size_t used = frames_.size();
  frames_.resize(2 * used + 16);
  unused_frame_ = frames_.begin() + used;
  return frame(added);
}

StackId StackReader::read(Leaf leaf) {
  unused_frame_ = frames_.begin();
  saw_script_ = false;
  if (host_ != nullptr) host_->walk(*this);
  if (unused_frame_ == frames_.begin()) return outside_script(pseudo_function::program);

  auto innermost = frames_.begin();
  if (leaf == Leaf::Script && saw_script_) {
    while (innermost->line == 0) ++innermost;
  }
  StackId stack = StackId::Root;
  for (auto frame = unused_frame_; frame != innermost;) {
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
