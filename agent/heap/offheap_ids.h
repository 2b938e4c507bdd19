// Ids for the nodes that no collector reports on: native objects, root groups and numbers.
#pragma once

#include <porthole/types.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <string>
#include <utility>

#include "heap/object_id.h"

namespace porthole {

/// These ids are even, so they never meet a heap object's. Multiples of 4 are given out here, and
/// the rest are left to each snapshot for its numbers.
class OffheapIds {
 public:
  static constexpr ObjectId stand_in{4};

  static ObjectId number(std::uint32_t index) { return ObjectId{4 * index + 2}; }

  /// A native object keeps its id for as long as every snapshot finds one at its address.
  ObjectId native(Address address) { return carry_over(address, natives_); }
  ObjectId root_group(std::string_view name) { return carry_over(std::string(name), groups_); }

  /// Call it at the end of each snapshot.
  void forget_unseen() {
    natives_.earlier = std::exchange(natives_.seen, {});
    groups_.earlier = std::exchange(groups_.seen, {});
  }

 private:
  template <typename Key>
  struct Ids {
    boost::unordered_flat_map<Key, ObjectId> earlier;
    boost::unordered_flat_map<Key, ObjectId> seen;
  };

  template <typename Key>
  ObjectId carry_over(const Key& key, Ids<Key>& ids) {
    const auto earlier = ids.earlier.find(key);
    if (earlier == ids.earlier.end()) return ids.seen[key] = ObjectId{last_id_ += 4};
    // Taken out, so that a key which is reported twice cannot give two nodes one id.
    const ObjectId id = ids.seen[key] = earlier->second;
    ids.earlier.erase(earlier);
    return id;
  }

  Ids<Address> natives_;
  Ids<std::string> groups_;
  std::uint32_t last_id_ = static_cast<std::uint32_t>(stand_in);
};

}  // namespace porthole
