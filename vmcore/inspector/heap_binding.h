// Gives the agent demovm's heap, and passes on what the collector does.
#pragma once

#include <porthole/agent.h>

#include "runtime/vm.h"

namespace demovm {

class HeapBinding final : public porthole::HeapHost,
                          private AllocationListener,
                          private CollectionListener {
 public:
  /// `agent` need not be constructed yet.
  HeapBinding(Vm& vm, porthole::Agent& agent);
  ~HeapBinding();

  porthole::HeapUsage usage() override;
  void collect(porthole::Collection collection) override;
  void describe(const porthole::GraphRequest& request, porthole::GraphSink& sink) override;
  void observe(porthole::HeapObserver* observer, porthole::AllocationBudget budget) override;

 private:
  size_t on_allocation(const void* address, size_t size) override;
  void on_collection_begin(Collection collection) override;
  void on_relocation(const Relocation& relocation, std::span<const void* const> freed) override;
  void on_collection_end(Collection collection) override;

  Vm& vm_;
  porthole::Agent& agent_;
  porthole::HeapObserver* observer_ = nullptr;
  porthole::VmState interrupted_state_ = porthole::VmState::Running;
};

}  // namespace demovm
