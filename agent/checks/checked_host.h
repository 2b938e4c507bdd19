// The checking mode: the same host, behind decorators that name its mistakes.
#pragma once

#include <porthole/host.h>

#include <optional>
#include <unordered_set>

#include "checks/checked_heap.h"

namespace porthole {

class CheckedHost final : private StackHost, private StackSink {
 public:
  CheckedHost(const Host& host, Log log);

  /// What the agent is to use instead.
  Host host();
  bool on_vm_thread(const char* call) { return mistakes_.on_vm_thread(call); }

 private:
  void walk(StackSink& sink) override;
  FunctionId function(const FunctionInfo& info) override;
  bool frame(StackFrame frame) override;

  Host host_;
  Mistakes mistakes_;
  std::optional<CheckedHeap> heap_;
  StackSink* stack_sink_ = nullptr;
  std::unordered_set<FunctionId> functions_;
};

}  // namespace porthole
