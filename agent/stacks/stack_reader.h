// Turns the host's current stack into a node of the call tree that all recordings share.
#pragma once

#include <porthole/stack.h>

#include <memory>
#include <vector>

#include "stacks/call_tree.h"
#include "stacks/function_table.h"

namespace porthole {

class StackReader final : private StackSink {
 public:
  /// A recording holds one of these. The tree is freed with the last.
  using Lease = std::shared_ptr<CallTree>;

  /// With no host, every stack reads as "(program)".
  explicit StackReader(StackHost* host) : host_(host) {}

  Lease lease();

  /// Ends at the innermost script line, since that is the code which a user can change.
  StackId allocation_site() { return read(Leaf::Script); }
  /// Ends at whatever is running, be it a built-in.
  StackId running_site() { return read(Leaf::Any); }
  /// A stack of one pseudo-function.
  StackId outside_script(FunctionId what) { return tree_->call(StackId::Root, what); }

  FunctionTable& functions() { return functions_; }

 private:
  enum class Leaf : std::uint8_t { Script, Any };

  FunctionId function(const FunctionInfo& info) override { return functions_.intern(info); }
  bool frame(StackFrame frame) override;
  bool grow_and_add(StackFrame added);
  StackId read(Leaf leaf);
  bool is_cached(const StackFrame& frame) const {
    return frame.cache != nullptr && *frame.cache > cache_base_;
  }

  StackHost* host_;
  FunctionTable functions_;
  std::weak_ptr<CallTree> leased_;
  CallTree* tree_ = nullptr;
  // A frame caches its StackId plus this, so that what an earlier tree left in it reads as empty.
  std::uint32_t cache_base_ = 0;
  std::vector<StackFrame> frames_;
  std::vector<StackFrame>::iterator unused_frame_;
  bool saw_script_ = false;
};

}  // namespace porthole
