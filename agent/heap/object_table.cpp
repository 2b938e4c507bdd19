#include "heap/object_table.h"

#include <array>
#include <stdexcept>
#include <utility>

#include "heap/column.h"

namespace porthole {
namespace {

constexpr std::size_t index_slots = std::size_t{1} << 20;
constexpr std::size_t room_for_regions = std::size_t{2} << 20;
constexpr std::size_t min_births_to_drop = 32'768;

/// Not a hash: neighbours, which tend to be born and to die together, share a cache line.
std::size_t index_slot(Address address) {
  return static_cast<std::uintptr_t>(address) / 16 % index_slots;
}

}  // namespace

void ObjectTable::collected(std::span<const AddressRange> condemned, Forwarder& forwarder) {
  numbered_.forward(condemned, forwarder, [this](const Record& dead) { uncount(dead); });
  drop_struck_births();

  constexpr std::size_t batch_size = 512;
  std::array<Address, batch_size> addresses;
  std::array<const Birth*, batch_size> births;
  for (auto next = log_.cbegin(); next != log_.cend();) {
    std::size_t count = 0;
    for (; next != log_.cend() && count < batch_size; ++next) {
      if (any_contains(condemned, next->address)) {
        addresses[count] = next->address;
        births[count++] = &*next;
      } else {
        number(next->address, next->size, next->stack);
      }
    }
    forwarder.forward({addresses.data(), count});
    for (std::size_t i = 0; i < count; ++i) {
      if (addresses[i] != Address::Null) number(addresses[i], births[i]->size, births[i]->stack);
    }
  }
  log_.clear();
}

bool ObjectTable::can_follow_collection() const {
  const std::size_t objects = totals_.count + log_.size();
  return objects == 0 || Pages::can_map(2 * sizeof(Record) * objects + room_for_regions);
}

void ObjectTable::died(Address address) {
  if (Birth* birth = find_birth(address)) return strike(*birth);
  numbered_.take(address, [this](const Record& dead) { uncount(dead); });
}

void ObjectTable::moved(Address from, Address to) {
  if (Birth* birth = find_birth(from)) {
    strike(*birth);
    allocated(to, birth->size, birth->stack);
  } else {
    numbered_.take(from, [&](const Record& record) { place(to, record); });
  }
}

void ObjectTable::resized(Address address, std::size_t size) {
  if (Birth* birth = find_birth(address)) {
    birth->size = clamp_size(size);
  } else if (Record* record = numbered_.find(address)) {
    set_size(*record, clamp_size(size));
  }
}

void ObjectTable::number_new_objects() {
  drop_struck_births();
  for (Birth& birth : log_) {
    number(birth.address, birth.size, birth.stack);
    strike(birth);  // So that it keeps its id if a later one fails.
  }
  drop_struck_births();
}

const ObjectTable::Record& ObjectTable::identify(Address address, std::size_t size) {
  const std::uint32_t clamped = clamp_size(size);
  const auto [record, added] = numbered_.try_insert(address, {next_id(), clamped, StackId::Root});
  if (added) {
    count(last_id_ = record->id, {1, clamped});
  } else if (record->size != clamped) {
    set_size(*record, clamped);
  }
  return *record;
}

inline ObjectId ObjectTable::next_id() const {
  if (ids_left() == 0) {
    throw std::length_error("Object ids are used up; disable HeapProfiler in every client");
  }
  return ObjectId{static_cast<std::uint32_t>(last_id_) + 2};
}

ObjectId ObjectTable::id_at(Address address) {
  const Record* record = numbered_.find(address);
  return record != nullptr ? record->id : ObjectId::None;
}

Address ObjectTable::address_of(ObjectId id) const {
  Address found = Address::Null;
  numbered_.for_each([&](Address address, const Record& record) {
    if (record.id == id) found = address;
  });
  return found;
}

void ObjectTable::clear() {
  log_ = std::vector<Birth>();
  log_index_ = std::vector<std::uint32_t>();
  indexed_ = struck_ = 0;
  numbered_.clear();
  totals_ = {};
}

inline ObjectTable::Birth* ObjectTable::find_birth(Address address) {
  if (indexed_ != log_.size()) index_log();
  if (indexed_ == 0) return nullptr;
  const std::uint32_t position = log_index_[index_slot(address)];
  return position < indexed_ && log_[position].address == address ? &log_[position] : nullptr;
}

void ObjectTable::index_log() {
  if (log_index_.empty()) log_index_.resize(index_slots);
  if (struck_ > std::max(log_.size() / 4 * 3, min_births_to_drop)) drop_struck_births();
  for (; indexed_ < log_.size(); ++indexed_) {
    const std::size_t slot = index_slot(log_[indexed_].address);
    const std::uint32_t earlier = std::exchange(log_index_[slot], indexed_);
    if (earlier >= indexed_) continue;
    Birth& displaced = log_[earlier];
    if (displaced.address == Address::Null || index_slot(displaced.address) != slot) continue;
    number(displaced.address, displaced.size, displaced.stack);
    strike(displaced);
  }
}

void ObjectTable::drop_struck_births() {
  if (std::exchange(struck_, 0) != 0) {
    std::erase_if(log_, [](const Birth& birth) { return birth.address == Address::Null; });
  }
  indexed_ = 0;
}

// Inlined, since a record that is put together in memory stalls its reader.
[[gnu::always_inline]] inline void ObjectTable::place(Address address, const Record& record) {
  const auto [placed, added] = numbered_.try_insert(address, record);
  if (added) return;
  // Two objects cannot share an address, so the host has left a death unreported.
  uncount(*placed);
  *placed = record;
}

void ObjectTable::number(Address address, std::uint32_t size, StackId stack) {
  const ObjectId id = last_id_ = next_id();
  place(address, {id, size, stack});
  count(id, {1, size});
}

void ObjectTable::set_size(Record& record, std::uint32_t size) {
  count(record.id, {0, std::int64_t{size} - record.size});
  record.size = size;
}

void ObjectTable::uncount(const Record& record) {
  count(record.id, {-1, -std::int64_t{record.size}});
}

inline void ObjectTable::count(ObjectId id, Timeline::Totals change) {
  totals_.count += change.count;
  totals_.bytes += change.bytes;
  for (Timeline* timeline : timelines_) timeline->add(id, change);
}

}  // namespace porthole
