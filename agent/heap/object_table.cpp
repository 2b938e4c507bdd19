#include "heap/object_table.h"

#include <array>
#include <stdexcept>

namespace porthole {

void ObjectTable::collected(std::span<const AddressRange> condemned, Forwarder& forwarder) {
  numbered_.forward(condemned, forwarder, [this](const Record& dead) { uncount(dead); });
  unnumbered_.forward(condemned, forwarder, [](const Record&) {});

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

void ObjectTable::died(Address address) {
  index_log();
  if (unnumbered_.take(address)) return;
  if (const auto record = numbered_.take(address)) uncount(*record);
}

void ObjectTable::moved(Address from, Address to) {
  index_log();
  if (const auto young = unnumbered_.take(from)) {
    *unnumbered_.try_insert(to, *young).first = *young;
  } else if (const auto record = numbered_.take(from)) {
    place(to, *record);
  }
}

void ObjectTable::resized(Address address, std::size_t size) {
  index_log();
  if (Record* young = unnumbered_.find(address)) {
    young->size = clamp_size(size);
  } else if (Record* record = numbered_.find(address)) {
    set_size(*record, clamp_size(size));
  }
}

void ObjectTable::number_new_objects() {
  unnumbered_.for_each(
      [this](Address address, const Record& young) { number(address, young.size, young.stack); });
  unnumbered_.clear();
  for (const Birth& birth : log_) number(birth.address, birth.size, birth.stack);
  log_.clear();
}

ObjectTable::Record ObjectTable::identify(Address address, std::size_t size) {
  const std::uint32_t clamped = clamp_size(size);
  if (Record* known = numbered_.find(address)) {
    if (known->size != clamped) set_size(*known, clamped);
    return *known;
  }
  number(address, clamped, StackId::Root);
  return {last_id_, clamped, StackId::Root};
}

ObjectId ObjectTable::take_id() {
  if (ids_left() == 0) {
    throw std::length_error("Object ids are used up; disable HeapProfiler in every client");
  }
  return last_id_ = ObjectId{static_cast<std::uint32_t>(last_id_) + 2};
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
  unnumbered_.clear();
  numbered_.clear();
  totals_ = {};
}

void ObjectTable::index_log() {
  for (const Birth& birth : log_) {
    const Record young{ObjectId::None, birth.size, birth.stack};
    *unnumbered_.try_insert(birth.address, young).first = young;
  }
  log_.clear();
}

void ObjectTable::place(Address address, const Record& record) {
  const auto [placed, added] = numbered_.try_insert(address, record);
  if (added) return;
  // Two objects cannot share an address, so the host has left a death unreported.
  uncount(*placed);
  *placed = record;
}

void ObjectTable::number(Address address, std::uint32_t size, StackId stack) {
  const ObjectId id = take_id();
  place(address, {id, size, stack});
  count(id, {1, size});
}

void ObjectTable::set_size(Record& record, std::uint32_t size) {
  count(record.id, {0, std::int64_t{size} - record.size});
  record.size = size;
}

void ObjectTable::count(ObjectId id, Timeline::Totals change) {
  totals_.count += change.count;
  totals_.bytes += change.bytes;
  for (Timeline* timeline : timelines_) timeline->add(id, change);
}

}  // namespace porthole
