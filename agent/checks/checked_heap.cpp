#include "checks/checked_heap.h"

#include <algorithm>
#include <memory>

#include "heap/address_map.h"

namespace porthole {
namespace {

std::string describe_extent(Address address, std::size_t size) {
  return "the object at " + to_text(address) + " (" + std::to_string(size) + " bytes)";
}

}  // namespace

void CheckedHeap::describe(const GraphRequest& request, GraphSink& sink) {
  CheckedGraph graph(sink, mistakes_);
  {
    describing_ = true;
    const auto lower = [](bool* flag) { *flag = false; };
    const std::unique_ptr<bool, decltype(lower)> on_exit(&describing_);
    host_.describe(request, graph);
  }
  const std::vector<CheckedGraph::Node> described = graph.finish();
  if (request.edges && !described.empty() && !graph.has_roots()) {
    mistakes_.report("no-roots",
                     [] { return "there is no global, and no edge from a group of roots"; });
  }
  if (observer_ != nullptr) compare(graph, described);
}

void CheckedHeap::observe(HeapObserver* observer, AllocationBudget budget) {
  observer_ = observer;
  budget_ = budget;
  if (observer != nullptr) return host_.observe(this, report_every_allocation);
  host_.observe(nullptr, budget);
  live_.clear();
  dead_.clear();
}

AllocationBudget CheckedHeap::on_allocation(Address address, std::size_t size) noexcept {
  if (admit("HeapObserver::on_allocation", address)) {
    logging_failure(mistakes_.log(), [&] { place(address, size); });
    budget_ = size > budget_ ? observer_->on_allocation(address, size) : budget_ - size;
  }
  return report_every_allocation;
}

void CheckedHeap::on_collection(Collection collection, std::span<const AddressRange> condemned,
                                Forwarder& forwarder) noexcept {
  if (!admit("HeapObserver::on_collection")) return;
  logging_failure(mistakes_.log(), [&] {
    std::vector<Address> addresses;
    for (const auto& [address, size] : live_) {
      if (any_contains(condemned, address)) addresses.push_back(address);
    }
    // All leave first, since one may go to where another was.
    std::vector<std::size_t> sizes(addresses.size());
    std::ranges::transform(addresses, sizes.begin(), [&](Address each) { return remove(each); });
    forwarder.forward(addresses);
    for (std::size_t i = 0; i < addresses.size(); ++i) {
      if (addresses[i] == Address::Null) continue;
      if (mistakes_.is_well_formed(addresses[i], "Forwarder::forward"))
        place(addresses[i], sizes[i]);
    }
  });
  observer_->on_collection(collection, condemned, forwarder);
}

void CheckedHeap::on_death(Address address) noexcept {
  if (!admit("HeapObserver::on_death", address) || is_dead(address, "death-of-dead-object")) return;
  logging_failure(mistakes_.log(), [&] { remove(address); });
  observer_->on_death(address);
}

void CheckedHeap::on_move(Address from, Address to) noexcept {
  const char* call = "HeapObserver::on_move";
  if (!admit(call, from) || !admit(call, to) || is_dead(from, "move-of-dead-object")) return;
  logging_failure(mistakes_.log(), [&] {
    const bool known = live_.contains(from);
    const std::size_t size = remove(from);
    dead_.erase(to);
    // What is reallocated may shrink as it moves, so only its start is sure to be its own.
    if (known) place(to, std::min<std::size_t>(size, 1));
  });
  observer_->on_move(from, to);
}

void CheckedHeap::on_resize(Address address, std::size_t size) noexcept {
  if (!admit("HeapObserver::on_resize", address) || is_dead(address, "resize-of-dead-object"))
    return;
  logging_failure(mistakes_.log(), [&] {
    if (live_.erase(address) != 0) place(address, size);
  });
  observer_->on_resize(address, size);
}

bool CheckedHeap::admit(const char* call) noexcept {
  if (!mistakes_.on_vm_thread(call)) return false;
  if (observer_ != nullptr && !describing_) return true;
  mistakes_.report("untimely-report", [&] {
    return std::string(call) + (describing_ ? " was called while the heap was being described"
                                            : " was called after the observer was taken away");
  });
  return false;
}

bool CheckedHeap::admit(const char* call, Address address) noexcept {
  return admit(call) && mistakes_.is_well_formed(address, call);
}

bool CheckedHeap::is_dead(Address address, std::string_view mistake) noexcept {
  if (!dead_.contains(address)) return false;
  mistakes_.report(mistake,
                   [&] { return "the object at " + to_text(address) + " has died or moved away"; });
  return true;
}

void CheckedHeap::place(Address address, std::size_t size) {
  auto other = live_.lower_bound(address);
  if (other != live_.begin() && reaches(std::prev(other)->first, std::prev(other)->second, address))
    --other;
  while (other != live_.end() &&
         (other->first <= address || reaches(address, size, other->first))) {
    mistakes_.report("overlapping-objects", [&] {
      return describe_extent(address, size) + " lands on " +
             describe_extent(other->first, other->second) +
             ", whose death or move was not reported";
    });
    other = live_.erase(other);
  }
  live_.emplace_hint(other, address, size);
  dead_.erase(address);
}

std::size_t CheckedHeap::remove(Address address) {
  dead_.insert(address);
  const auto entry = live_.extract(address);
  return entry ? entry.mapped() : 0;
}

void CheckedHeap::compare(const CheckedGraph& graph,
                          const std::vector<CheckedGraph::Node>& described) {
  std::map<Address, std::size_t> live;
  for (const CheckedGraph::Node& node : described) {
    if (!node.is_observed && !live_.contains(node.address)) continue;
    live.emplace_hint(live.end(), node.address, node.size);
    live_.erase(node.address);
    if (!dead_.contains(node.address)) continue;
    mistakes_.report("description-of-dead-object", [&] {
      return graph.describe(node) + " was reported dead, or its allocation was not reported";
    });
  }
  for (const auto& missing : live_) {
    mistakes_.report("unreported-death", [&] {
      return describe_extent(missing.first, missing.second) +
             " is neither described nor reported dead";
    });
  }
  live_ = std::move(live);
  std::erase_if(dead_, [&](Address address) { return live_.contains(address); });
}

}  // namespace porthole
