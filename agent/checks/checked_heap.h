// Stands between a host's heap and the agent. It keeps its own list of objects from the host's
// reports, and holds each later report, and each description, against that list.
#pragma once

#include <porthole/heap.h>

#include <map>
#include <unordered_set>

#include "checks/checked_graph.h"

namespace porthole {

class CheckedHeap final : public HeapHost, private HeapObserver {
 public:
  CheckedHeap(HeapHost& host, Mistakes& mistakes) : host_(host), mistakes_(mistakes) {}

  HeapUsage usage() override { return host_.usage(); }
  void collect(Collection collection) override { host_.collect(collection); }
  void describe(const GraphRequest& request, GraphSink& sink) override;
  void observe(HeapObserver* observer, AllocationBudget budget) override;

 private:
  AllocationBudget on_allocation(Address address, std::size_t size) noexcept override;
  void on_collection(Collection collection, std::span<const AddressRange> condemned,
                     Forwarder& forwarder) noexcept override;
  void on_death(Address address) noexcept override;
  void on_move(Address from, Address to) noexcept override;
  void on_resize(Address address, std::size_t size) noexcept override;

  /// Whether the call may go on to the agent.
  bool admit(const char* call) noexcept;
  bool admit(const char* call, Address address) noexcept;
  bool is_dead(Address address, std::string_view mistake) noexcept;
  /// An object arrives, by allocation, move or growth.
  void place(Address address, std::size_t size);
  /// Returns its size, or 0 if it is unknown.
  std::size_t remove(Address address);
  void compare(const CheckedGraph& graph, const std::vector<CheckedGraph::Node>& described);

  HeapHost& host_;
  Mistakes& mistakes_;
  HeapObserver* observer_ = nullptr;
  AllocationBudget budget_ = report_no_allocation;  // The agent's. The host reports everything.
  std::map<Address, std::size_t> live_;
  // An object that is in neither may be older than the observer.
  std::unordered_set<Address> dead_;
  bool describing_ = false;
};

}  // namespace porthole
