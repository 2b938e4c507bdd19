#include "checks/checked_host.h"

namespace porthole {

CheckedHost::CheckedHost(const Host& host, Log log) : host_(host), mistakes_(std::move(log)) {
  if (host.heap != nullptr) heap_.emplace(*host.heap, mistakes_);
}

Host CheckedHost::host() {
  Host checked = host_;
  if (heap_) checked.heap = &*heap_;
  if (host_.stack != nullptr) checked.stack = this;
  return checked;
}

void CheckedHost::walk(StackSink& sink) {
  stack_sink_ = &sink;
  host_.stack->walk(*this);
}

FunctionId CheckedHost::function(const FunctionInfo& info) {
  return *functions_.insert(stack_sink_->function(info)).first;
}

bool CheckedHost::frame(StackFrame frame) {
  if (functions_.contains(frame.function)) return stack_sink_->frame(frame);
  mistakes_.report("unknown-id", [&] {
    return "function " + std::to_string(static_cast<std::uint32_t>(frame.function)) +
           " of a frame did not come from StackSink::function";
  });
  return true;
}

}  // namespace porthole
