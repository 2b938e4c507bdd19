// The one hash table within the heap. It keeps insertion order, and serves Map, Set, their weak
// forms, the properties of dictionary objects and sparse elements.
#pragma once

#include "heap/handles.h"

namespace demovm {

// Spreads an integer over the 28 bits of a hash.
constexpr uint32_t mix_hash(uint64_t bits) {
  return ((bits ^ bits >> 32) * 0x9e3779b97f4a7c15) >> 36;
}

// Entries in the order of insertion, then the heads of the buckets' chains. No hash depends on
// an address, so moving cells disturbs nothing.
struct HashTable : Cell {
  static constexpr KindRange kinds{CellKind::HashTable, CellKind::WeakTable};

  struct Entry {
    Field<> key;  // The hole once removed.
    Field<> value;
    uint32_t hash : 28;
    uint32_t attributes : 4;  // Of a property.
    uint32_t next;            // One more than the index; 0 ends the chain.
  };

  static HashTable* allocate(Heap& heap, size_t min_capacity, CellKind kind = CellKind::HashTable);
  // `table` itself if it has room for one more entry, else its successor.
  static HashTable* with_room(Heap& heap, Handle<HashTable> table);
  // A table with the same entries and no gaps, sized for twice as many. `table` becomes obsolete.
  static HashTable* rebuild(Heap& heap, Handle<HashTable> table);

  Field<> owner_hash;          // First, as in an object's other overflow storage.
  Field<HashTable> successor;  // Set once obsolete, so that iterators can catch up.
  uint32_t capacity = 0;
  uint32_t used = 0;  // Removed entries included.
  uint32_t count = 0;
  uint32_t first = 0;  // Every entry before this has been removed.

  std::span<Entry> entries() const { return {trailing<Entry>(this), used}; }
  bool is_full() const { return used == capacity; }
  bool is_mostly_empty() const { return capacity > 16 && count < capacity / 8; }

  template <typename Matches>
  Entry* find_if(uint32_t hash, Matches&& matches) const {
    for (uint32_t link = bucket(hash); link != 0;) {
      Entry& entry = trailing<Entry>(this)[link - 1];
      if (matches(entry)) return &entry;
      link = entry.next;
    }
    return nullptr;
  }
  Entry* find(Value key, uint32_t hash) const {
    return find_if(hash, [key](const Entry& entry) { return entry.key.is_identical(key); });
  }

  // There must be room, and no such key yet.
  Entry& add(Heap& heap, Value key, uint32_t hash, Value value, uint8_t attributes = 0);
  void remove(Entry& entry) {
    entry.key.clear();
    entry.value.clear();
    --count;
    while (first < used && entries()[first].key.is_hole()) ++first;
  }

  void visit(auto& v) {
    v.field("successor", successor);
    for (Entry& entry : entries()) v.entry(entry.key, entry.value);
  }

 private:
  uint32_t& bucket(uint32_t hash) const {
    return reinterpret_cast<uint32_t*>(trailing<Entry>(this) + capacity)[hash & (capacity - 1)];
  }
};

// An entry lives only while its key does, and only then keeps its value alive.
struct WeakTable : HashTable {
  static constexpr KindRange kinds{CellKind::WeakTable};

  void visit(auto& v) { v.ephemerons(*this); }
};

}  // namespace demovm
