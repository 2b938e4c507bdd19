#include "runtime/collections.h"

#include "runtime/vm.h"

namespace demovm {
namespace {

// Equal numbers get the same bits. Adding zero turns -0 into 0.
Value normalize(Value key) { return key.is_double() ? Value::number(key.as_double() + 0.0) : key; }

// Of a normalized key. An object that was never a key has 0.
uint32_t existing_hash(Value key) {
  if (!key.is_cell()) return mix_hash(key.bits());
  if (key.is_string()) return key.as<String>()->hash();
  return key.is_symbol() ? key.as<Symbol>()->hash : key.as<Object>()->existing_hash();
}

struct Place {
  HashTable* table;
  uint32_t index;
};

// Where an unfinished iterator is in its collection's current table.
Place place_of(const CollectionIterator* iterator) {
  Place place{iterator->table, iterator->index};
  // A rebuilt table has no gaps, so the place in it is the number of entries that were passed.
  for (; !place.table->successor.is_hole(); place.table = place.table->successor) {
    const auto passed = place.table->entries().first(std::min(place.index, place.table->used));
    place.index =
        std::ranges::count_if(passed, [](const auto& entry) { return !entry.key.is_hole(); });
  }
  return {place.table, std::max(place.index, place.table->first)};
}

}  // namespace

void init_collection(Vm& vm, Handle<KeyedCollection> collection) {
  const bool is_weak = collection->is<WeakMap>() || collection->is<WeakSet>();
  auto* const table =
      HashTable::allocate(vm, 4, is_weak ? CellKind::WeakTable : CellKind::HashTable);
  collection->table.set(vm, table);
}

HashTable::Entry* collection_find(Vm& vm, Handle<KeyedCollection> collection, Handle<Value> key) {
  if (!key->is_string()) {
    const Value normal = normalize(key);
    return collection->table->find(normal, existing_hash(normal));
  }
  flatten(vm, key.as<String>());
  auto* const string = key->as<String>();
  const uint32_t hash = string->hash();
  return collection->table->find_if(hash, [&](const HashTable::Entry& entry) {
    return entry.key.is_identical(string) || (entry.hash == hash && entry.key.is_string() &&
                                              entry.key.as<String>()->view() == string->view());
  });
}

void collection_set(Vm& vm, Handle<KeyedCollection> collection, Handle<Value> key,
                    Handle<Value> value) {
  vm.check_write(collection);
  if (auto* const entry = collection_find(vm, collection, key)) return entry->value.set(vm, value);
  HashTable* const table = HashTable::with_room(vm, Local(vm, collection->table.get()));
  collection->table.set(vm, table);
  const Value normal = normalize(key);
  const uint32_t hash =
      normal.is_object() ? identity_hash(vm, normal.as<Object>()) : existing_hash(normal);
  table->add(vm, normal, hash, value);
}

bool collection_remove(Vm& vm, Handle<KeyedCollection> collection, Handle<Value> key) {
  auto* const entry = collection_find(vm, collection, key);
  if (entry == nullptr) return false;
  vm.check_write(collection);
  collection->table->remove(*entry);
  if (collection->table->is_mostly_empty()) {
    HashTable* const smaller = HashTable::rebuild(vm, Local(vm, collection->table.get()));
    collection->table.set(vm, smaller);
  }
  return true;
}

void collection_clear(Vm& vm, Handle<KeyedCollection> collection) {
  vm.check_write(collection);
  const Local old(vm, collection->table.get());
  init_collection(vm, collection);
  old->used = 0;
  old->successor.set(vm, collection->table);
}

Local<CollectionIterator> new_collection_iterator(Vm& vm, Handle<KeyedCollection> collection,
                                                  IterationKind yields) {
  Local<CollectionIterator> iterator(vm);
  if (collection->is<Map>()) {
    iterator = new_object<MapIterator>(vm, vm.intrinsics.map_iterator_prototype);
  } else {
    iterator = new_object<SetIterator>(vm, vm.intrinsics.set_iterator_prototype);
  }
  iterator->table.init(collection->table);
  iterator->yields = yields;
  return iterator;
}

HashTable::Entry* next_entry(Heap& heap, CollectionIterator* iterator) {
  if (iterator->table.is_hole()) return nullptr;
  const auto [table, index] = place_of(iterator);
  iterator->table.set(heap, table);
  for (uint32_t i = index; i < table->used; ++i) {
    if (table->entries()[i].key.is_hole()) continue;
    iterator->index = i + 1;
    return &table->entries()[i];
  }
  iterator->table.clear();
  return nullptr;
}

std::span<const HashTable::Entry> remaining_entries(const Object* collection_or_iterator) {
  if (collection_or_iterator->is<KeyedCollection>()) {
    return collection_or_iterator->as<KeyedCollection>()->table->entries();
  }
  const auto* const iterator = collection_or_iterator->as<CollectionIterator>();
  if (iterator->table.is_hole()) return {};
  const auto [table, index] = place_of(iterator);
  return table->entries().subspan(index);
}

}  // namespace demovm
