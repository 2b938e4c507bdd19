// What Map, Set, WeakMap and WeakSet do with their tables. Keys compare by SameValueZero.
#pragma once

#include "runtime/builtin_objects.h"

namespace demovm {

// Gives a new collection its empty table.
void init_collection(Vm& vm, Handle<KeyedCollection> collection);

// Null if absent. Stale at the next allocation.
HashTable::Entry* collection_find(Vm& vm, Handle<KeyedCollection> collection, Handle<Value> key);
void collection_set(Vm& vm, Handle<KeyedCollection> collection, Handle<Value> key,
                    Handle<Value> value);
bool collection_remove(Vm& vm, Handle<KeyedCollection> collection, Handle<Value> key);
void collection_clear(Vm& vm, Handle<KeyedCollection> collection);

// For a Map or a Set.
Local<CollectionIterator> new_collection_iterator(Vm& vm, Handle<KeyedCollection> collection,
                                                  IterationKind yields);
// Null at the end. Does not allocate.
HashTable::Entry* next_entry(Heap& heap, CollectionIterator* iterator);
// What a collection holds, or its iterator has yet to yield, with removed entries in between.
std::span<const HashTable::Entry> remaining_entries(const Object* collection_or_iterator);

}  // namespace demovm
