#include "runtime/hash_table.h"

#include <algorithm>
#include <bit>

namespace demovm {

HashTable* HashTable::allocate(Heap& heap, size_t min_capacity, CellKind kind) {
  const size_t capacity = std::bit_ceil(std::max<size_t>(min_capacity, 2));
  auto* const table = heap.make<HashTable>(capacity * (sizeof(Entry) + sizeof(uint32_t)));
  table->init_header(kind, table->size());
  table->capacity = capacity;
  std::fill_n(&table->bucket(0), capacity, 0);
  return table;
}

HashTable* HashTable::with_room(Heap& heap, Handle<HashTable> table) {
  return table->is_full() ? rebuild(heap, table) : table;
}

HashTable* HashTable::rebuild(Heap& heap, Handle<HashTable> table) {
  HashTable* const fresh = allocate(heap, size_t{2} * table->count, table->kind());
  fresh->owner_hash.init(table->owner_hash);
  for (Entry& entry : table->entries()) {
    if (entry.key.is_hole()) continue;
    fresh->add(heap, entry.key, entry.hash, entry.value, entry.attributes);
    // An iterator needs to know only which entries were still there.
    entry.key.init(Value::undefined());
    entry.value.clear();
  }
  if (table->is<WeakTable>()) {
    table->used = 0;
  } else {
    table->successor.set(heap, fresh);
  }
  return fresh;
}

HashTable::Entry& HashTable::add(Heap& heap, Value key, uint32_t hash, Value value,
                                 uint8_t attributes) {
  assert(!is_full());
  // Or a key that is removed and added over and over would make its chain ever longer.
  for (uint32_t* link = &bucket(hash); count != used && *link != 0;) {
    Entry& linked = entries()[*link - 1];
    if (linked.key.is_hole()) {
      *link = linked.next;
    } else {
      link = &linked.next;
    }
  }
  Entry& entry = *new (trailing<Entry>(this) + used) Entry{{}, {}, hash, attributes, bucket(hash)};
  entry.key.set(heap, key);
  entry.value.set(heap, value);
  bucket(hash) = ++used;
  ++count;
  return entry;
}

}  // namespace demovm
