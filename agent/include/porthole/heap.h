// The heap part of the host interface. Everything here runs on the VM's thread.
#pragma once

#include <porthole/heap_graph.h>
#include <porthole/types.h>

#include <limits>
#include <span>

namespace porthole {

/// How many bytes a host may allocate without reporting. It reports the allocation that would
/// exceed them.
using AllocationBudget = std::size_t;
inline constexpr AllocationBudget report_every_allocation = 0;
inline constexpr AllocationBudget report_no_allocation = std::numeric_limits<std::size_t>::max();

enum class Collection : std::uint8_t {
  Minor,  // Whatever is cheap enough to do twenty times a second, which may be nothing.
  Full,   // Afterwards no dead object remains.
};

/// A collector's answer to "where are these objects now?".
class Forwarder {
 public:
  /// Replaces each address with the object's new one, or with Address::Null if it died.
  virtual void forward(std::span<Address> addresses) = 0;

 protected:
  ~Forwarder() = default;
};

/// What a host tells the agent while it is asked to. No call reads an object, allocates in the
/// VM's heap or throws. Objects that the agent does not know are ignored.
///
/// A tracing collector reports through `on_collection`, as it would update a weak table. A VM that
/// frees or reallocates objects one by one uses `on_death` and `on_move`.
class HeapObserver {
 public:
  /// May walk the stack. Returns the next budget.
  virtual AllocationBudget on_allocation(Address address, std::size_t size) noexcept = 0;
  /// Call it once per collection. Objects outside `condemned` must have stayed alive and in place.
  virtual void on_collection(Collection collection, std::span<const AddressRange> condemned,
                             Forwarder& forwarder) noexcept = 0;
  /// Call it before the address is used again.
  virtual void on_death(Address address) noexcept = 0;
  virtual void on_move(Address from, Address to) noexcept = 0;
  virtual void on_resize(Address address, std::size_t size) noexcept = 0;

 protected:
  ~HeapObserver() = default;
};

struct HeapUsage {
  std::size_t used = 0;
  std::size_t reserved = 0;
  std::size_t external = 0;  // Outside the collected heap, such as buffers' bytes.
};

/// The agent calls these only from a safepoint, or from an Agent method that the host called.
class HeapHost {
 public:
  virtual HeapUsage usage() = 0;
  virtual void collect(Collection collection) = 0;
  /// Follows a full collection. It must not allocate in the VM's heap or run script.
  virtual void describe(const GraphRequest& request, GraphSink& sink) = 0;
  /// From now on report to `observer`, or to nobody if it is null.
  virtual void observe(HeapObserver* observer, AllocationBudget budget) = 0;

 protected:
  ~HeapHost() = default;
};

}  // namespace porthole
