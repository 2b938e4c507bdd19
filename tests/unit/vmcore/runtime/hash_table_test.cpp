// The hash table's costs. What it holds is tested through objects and collections.
#include "runtime/hash_table.h"

#include <catch2/catch.hpp>

#include "runtime/vm.h"

using namespace demovm;

TEST_CASE("removing and adding the same keys does not lengthen their chain") {
  const int key_count = GENERATE(1, 3);
  constexpr uint32_t hash = 5;
  Vm vm;
  HashTable* const table = HashTable::allocate(vm, 1024);
  for (int step = 0; step < 1000; ++step) {
    const Value key = Value::int32(step % key_count);
    if (auto* const entry = table->find(key, hash)) table->remove(*entry);
    table->add(vm, key, hash, key);
  }

  int probes = 0;
  table->find_if(hash, [&](const HashTable::Entry&) { return ++probes == 0; });
  CHECK(probes == key_count);
  CHECK(table->count == static_cast<uint32_t>(key_count));
}
