// The object-id map: follows each known object's id, size and allocation stack as it moves.
#pragma once

#include <porthole/heap.h>

#include <limits>
#include <vector>

#include "heap/address_map.h"
#include "heap/object_id.h"
#include "heap/timeline.h"
#include "stacks/call_tree.h"

namespace porthole {

/// Snapshots hold sizes in 32 bits.
inline std::uint32_t clamp_size(std::size_t size) {
  return std::min<std::size_t>(size, std::numeric_limits<std::uint32_t>::max());
}

/// Most objects die young, and ids are few. So a new object only goes into a log, and is numbered
/// once it has survived a collection or is seen by a client.
class ObjectTable {
 public:
  struct Record {
    ObjectId id;
    std::uint32_t size;
    StackId stack;  // Root if unknown.
  };

  void allocated(Address address, std::size_t size, StackId stack) {
    log_.emplace_back(address, clamp_size(size), stack);
  }
  void collected(std::span<const AddressRange> condemned, Forwarder& forwarder);
  void died(Address address);
  void moved(Address from, Address to);
  void resized(Address address, std::size_t size);

  /// Whether there is memory for `collected` if every object moves. It cannot stop halfway.
  bool can_follow_collection() const;

  /// Gives an id to each object that was allocated and has not been reported dead.
  void number_new_objects();
  /// The record of a live object, numbered now if it is unknown. Call number_new_objects first.
  /// It is valid until the next change. Throws std::length_error when no id is left.
  const Record& identify(Address address, std::size_t size);

  ObjectId id_at(Address address);
  /// Searches the whole table, which saves every object the cost of a second index.
  Address address_of(ObjectId id) const;

  ObjectId last_id() const { return last_id_; }
  std::size_t ids_left() const { return (~0U - static_cast<std::uint32_t>(last_id_)) / 2; }
  Timeline::Totals totals() const { return totals_; }

  /// The timeline is kept up until it is removed.
  void add_timeline(Timeline& timeline) { timelines_.push_back(&timeline); }
  void remove_timeline(Timeline& timeline) { std::erase(timelines_, &timeline); }

  /// Forgets every object. Later ids still follow the earlier ones.
  void clear();

 private:
  struct Birth {
    Birth(Address address, std::uint32_t size, StackId stack)
        : address(address), size(size), stack(stack) {}

    Address address;
    std::uint32_t size;
    StackId stack;
  };

  Birth* find_birth(Address address);
  void index_log();
  void strike(Birth& birth) {
    birth.address = Address::Null;
    ++struck_;
  }
  void drop_struck_births();
  ObjectId next_id() const;
  void place(Address address, const Record& record);
  void number(Address address, std::uint32_t size, StackId stack);
  void set_size(Record& record, std::uint32_t size);
  void count(ObjectId id, Timeline::Totals change);
  void uncount(const Record& record);

  std::vector<Birth> log_;
  // For a host that reports deaths and moves one by one: positions in the log, by address. Stale
  // ones are told by the address there. Of two births that want one slot, the older is numbered.
  std::vector<std::uint32_t> log_index_;
  std::size_t indexed_ = 0;  // The log's first so many births are in the index.
  std::size_t struck_ = 0;
  AddressMap<Record> numbered_;
  ObjectId last_id_ = ObjectId::GcRoots;
  Timeline::Totals totals_;
  std::vector<Timeline*> timelines_;
};

}  // namespace porthole
