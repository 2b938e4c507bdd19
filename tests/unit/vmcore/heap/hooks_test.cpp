// What the heap tells its listeners, and what it does at its limits.
#include <catch2/catch.hpp>
#include <random>

#include "runtime/properties.h"
#include "runtime/vm.h"

using namespace demovm;

namespace {

using Allocation = std::pair<const void*, size_t>;

struct AllocationLog final : AllocationListener {
  size_t on_allocation(const void* address, size_t size) override {
    heard.emplace_back(address, size);
    return budget;
  }

  size_t budget = 0;
  std::vector<Allocation> heard;
};

struct CollectionLog final : CollectionListener {
  void on_collection_begin(Collection kind) override {
    events += kind == Collection::Full ? "full(" : "minor(";
  }
  void on_relocation(const Relocation& relocation, std::span<const void* const>) override {
    events += relocation.is_nursery() ? "nursery" : " old";
    last_range = relocation.end() - relocation.begin();
  }
  void on_collection_end(Collection) override { events += ")"; }

  std::string events;
  size_t last_range = 0;
};

struct Counted final : External {
  explicit Counted(int& live) : live(live) { ++live; }
  ~Counted() override { --live; }
  int& live;
};

}  // namespace

TEST_CASE("the listener hears of exactly the allocations that cross its budget") {
  AllocationLog log;
  log.budget = GENERATE(0, 1, 100, 5000, 1'000'000);
  CAPTURE(log.budget);
  Vm vm({{.nursery_size = 128 << 10}});
  vm.heap.set_allocation_listener(&log, log.budget);

  std::mt19937 random(7);
  std::vector<Allocation> expected;
  size_t left = log.budget;
  for (int i = 0; i < 10'000; ++i) {
    const size_t length = random() % 200 == 0 ? Heap::max_young_size : random() % 20;
    const ValueArray* const array = ValueArray::allocate(vm, length);
    if (array->size() > left) expected.emplace_back(array, array->size());
    left = array->size() > left ? log.budget : left - array->size();
  }
  vm.heap.set_allocation_listener(nullptr);
  ValueArray::allocate(vm, 1);

  CHECK(vm.heap.collection_count(Collection::Minor) > 0);
  CHECK(vm.heap.collection_count(Collection::Full) > 0);
  CHECK(log.heard == expected);
}

TEST_CASE("a collection reports the nursery, then the old space past its dense prefix") {
  CollectionLog log;
  Vm vm;
  vm.heap.collect(Collection::Full);
  vm.heap.set_collection_listener(&log);

  Local doomed(vm, ValueArray::allocate(vm, 9));
  vm.heap.collect(Collection::Minor);
  const size_t doomed_size = doomed->size();
  doomed = nullptr;
  vm.heap.collect(Collection::Full);

  CHECK(log.events == "minor(nursery)full(nursery old)");
  CHECK(log.last_range == doomed_size);
}

TEST_CASE("external memory is counted, and freed with its owner") {
  int live = 0;
  {
    Vm vm;
    const size_t before = vm.heap.usage().external;
    const auto adopt = [&] {
      auto owner = new_plain_object(vm);
      vm.heap.adopt(owner, std::make_unique<Counted>(live), 1000);
      return owner;
    };
    const auto kept = adopt();
    auto promoted = adopt();
    adopt();
    CHECK(vm.heap.usage().external == before + 3000);

    vm.heap.collect(Collection::Minor);
    CHECK(live == 2);
    promoted = nullptr;
    vm.heap.collect(Collection::Full);
    CHECK(live == 1);
    CHECK(vm.heap.usage().external == before + 1000);
  }
  CHECK(live == 0);
}

TEST_CASE("external memory brings collections on") {
  int live = 0;
  Vm vm;
  for (int i = 0; i < 100; ++i)
    vm.heap.adopt(new_plain_object(vm), std::make_unique<Counted>(live), 10 << 20);
  CHECK(live < 10);
}

TEST_CASE("the limit calls its hook, throws, and leaves the heap usable") {
  const size_t length = GENERATE(100, 100'000);
  constexpr size_t limit = 4 << 20;
  Vm vm({{.max_size = limit, .nursery_size = 256 << 10}});
  size_t walked = 0;
  vm.heap.set_limit_hook([&] {
    vm.heap.collect(Collection::Full);
    walked = 0;
    vm.heap.for_each_cell([&](Cell* cell) { walked += cell->size(); });
  });
  LocalList hoard(vm);
  const auto fill = [&] {
    while (true) hoard.push_back(ValueArray::allocate(vm, length));
  };

  for (int attempt = 0; attempt < 10; ++attempt) CHECK_THROWS_AS(fill(), HeapExhausted);
  CHECK(walked + length * sizeof(Value) > limit - vm.heap.usage().external);
  CHECK(walked <= limit + (256 << 10));

  hoard.values().clear();
  CHECK(ValueArray::allocate(vm, length)->length() == length);
}

TEST_CASE("while side effects are forbidden, only new objects can change, wherever they move") {
  Vm vm;
  auto garbage = new_array(vm, 100);
  const auto old = new_plain_object(vm);
  vm.forbid_side_effects(true);
  const auto fresh = new_plain_object(vm);
  garbage = nullptr;

  for (const Collection collection : {Collection::Minor, Collection::Full}) {
    vm.heap.collect(collection);
    CHECK(set(vm, fresh, vm.names.value, Value::int32(1)));
    CHECK_THROWS_AS(set(vm, old, vm.names.value, Value::int32(1)), Termination);
  }
  vm.forbid_side_effects(false);
  CHECK(set(vm, old, vm.names.value, Value::int32(1)));
}
