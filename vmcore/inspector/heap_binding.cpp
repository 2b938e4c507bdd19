#include "inspector/heap_binding.h"

#include <algorithm>

#include "inspector/heap_graph.h"

namespace demovm {
namespace {

using porthole::Address;
using porthole::address_of;

class RelocationForwarder final : public porthole::Forwarder {
 public:
  RelocationForwarder(const Relocation& relocation, std::span<const void* const> freed)
      : relocation_(relocation), freed_(freed) {}

  void forward(std::span<Address> addresses) override {
    for (Address& address : addresses) {
      const void* const old = porthole::pointer_to<void>(address);
      if (relocation_.contains(old)) [[likely]] {
        address = address_of(relocation_.forward(old));
      } else if (std::ranges::binary_search(freed_, old)) {
        address = Address::Null;
      }
    }
  }

 private:
  const Relocation relocation_;
  std::span<const void* const> freed_;  // The keys of Externals, which never move.
};

}  // namespace

HeapBinding::HeapBinding(Vm& vm, porthole::Agent& agent) : vm_(vm), agent_(agent) {
  vm_.heap.set_collection_listener(this);
}

HeapBinding::~HeapBinding() {
  vm_.heap.set_allocation_listener(nullptr);
  vm_.heap.set_collection_listener(nullptr);
}

porthole::HeapUsage HeapBinding::usage() {
  const HeapUsage usage = vm_.heap.usage();
  return {.used = usage.used, .reserved = usage.capacity, .external = usage.external};
}

void HeapBinding::collect(porthole::Collection collection) {
  vm_.heap.collect(collection == porthole::Collection::Full ? Collection::Full : Collection::Minor);
}

void HeapBinding::describe(const porthole::GraphRequest& request, porthole::GraphSink& sink) {
  if (request.edges) return describe_heap(vm_, request, sink);
  const auto any = sink.define_class(porthole::NodeType::Object, sink.name(""), {});
  vm_.heap.for_each_cell(
      [&](const Cell* cell) { sink.object(address_of(cell), any, cell->size()); });
}

void HeapBinding::observe(porthole::HeapObserver* observer, porthole::AllocationBudget budget) {
  observer_ = observer;
  const bool listening = observer != nullptr && budget != porthole::report_no_allocation;
  vm_.heap.set_allocation_listener(listening ? this : nullptr, budget);
}

size_t HeapBinding::on_allocation(const void* address, size_t size) {
  return observer_->on_allocation(address_of(address), size);
}

void HeapBinding::on_collection_begin(Collection) {
  interrupted_state_ = agent_.set_state(porthole::VmState::Collecting);
}

void HeapBinding::on_relocation(const Relocation& relocation, std::span<const void* const> freed) {
  if (observer_ == nullptr) return;
  std::array<porthole::AddressRange, 2> condemned{
      {{address_of(relocation.begin()), address_of(relocation.end())}}};
  if (!freed.empty()) {
    condemned[1] = {address_of(freed.front()),
                    address_of(static_cast<const char*>(freed.back()) + word_size)};
  }
  RelocationForwarder forwarder(relocation, freed);
  observer_->on_collection(
      relocation.is_nursery() ? porthole::Collection::Minor : porthole::Collection::Full,
      std::span(condemned).first(freed.empty() ? 1 : 2), forwarder);
}

void HeapBinding::on_collection_end(Collection) { agent_.set_state(interrupted_state_); }

}  // namespace demovm
