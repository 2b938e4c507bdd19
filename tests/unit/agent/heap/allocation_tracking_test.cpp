#include "heap/allocation_tracking.h"

#include <algorithm>
#include <random>
#include <set>

#include "agent/heap/monitored_model.h"

namespace porthole::test {
namespace {

/// Does to a model heap, at random, everything that any kind of host does.
class Mutator {
 public:
  Mutator(MonitoredModel& vm, unsigned seed) : vm_(vm), random_(seed) { vm_.stack.push("main"); }

  void step() {
    const unsigned choice = random_() % 100;
    if (choice < 20) return call_or_return();
    if (choice < 70 || vm_.heap.objects.empty()) return allocate();
    if (choice < 80) return vm_.heap.free(any_object());
    if (choice < 90) return vm_.heap.move(any_object(), any_free_address());
    if (choice < 97) return vm_.heap.resize(any_object(), 8 + random_() % 100);
    collect();
  }

  /// The stack at which each object was allocated.
  std::map<std::string, std::string> births;

 private:
  // Few enough that addresses are reused, across the edges of pages and of a region.
  static constexpr unsigned slots = 2048;
  static Address slot(unsigned index) { return Address{(1 << 20) - 8 * slots / 2 + 8 * index}; }

  void call_or_return() {
    if (vm_.stack.depth() > 1 && random_() % 2 == 0) return vm_.stack.pop();
    vm_.stack.push(std::string(1, static_cast<char>('a' + random_() % 3)));
  }

  void allocate() {
    const std::uint32_t line = 1 + random_() % 3;
    const std::string name = "object " + std::to_string(++allocated_);
    vm_.stack.go_to(line);
    births[name] = vm_.stack.path() + ":" + std::to_string(line);
    vm_.heap.allocate(any_free_address(), name, 8 + random_() % 100);
  }

  /// Survivors trade places, so that each lands where another object was.
  void collect() {
    const unsigned first = random_() % (slots / 2);
    const unsigned second = slots / 2 + random_() % (slots / 2);
    const std::vector<AddressRange> condemned = {{slot(first / 2), slot(first)},
                                                 {slot(first + 1), slot(second)}};
    std::vector<Address> from;
    for (const auto& [address, object] : vm_.heap.objects) {
      if (any_contains(condemned, address)) from.push_back(address);
    }
    std::vector<Address> to = from;
    std::ranges::shuffle(to, random_);
    std::map<Address, Address> moves;
    for (std::size_t i = 0; i < from.size(); ++i) {
      if (random_() % 5 != 0) moves[from[i]] = to[i];
    }
    vm_.heap.trace(Collection::Full, condemned, moves);
  }

  Address any_object() {
    return std::next(vm_.heap.objects.begin(), random_() % vm_.heap.objects.size())->first;
  }

  Address any_free_address() {
    Address address = slot(random_() % slots);
    while (vm_.heap.objects.contains(address)) address = slot(random_() % slots);
    return address;
  }

  MonitoredModel& vm_;
  std::mt19937 random_;
  unsigned allocated_ = 0;
};

/// What a client knows of a timeline from its events alone.
struct Bars {
  void apply(const AllocationTracking::Mark& mark) {
    last_ids.push_back(mark.last_id);
    for (const Timeline::Update& update : mark.updates) {
      live[update.interval] = {update.live.count, update.live.bytes};
      if (update.live.count == 0) live.erase(update.interval);
    }
  }

  /// What `live` should be, by the rule with which DevTools places an object.
  auto expected(const std::map<std::string, SeenObject>& objects) const {
    decltype(live) totals;
    for (const auto& [name, object] : objects) {
      auto& [count, bytes] =
          totals[std::ranges::lower_bound(last_ids, object.id) - last_ids.begin()];
      ++count;
      bytes += object.size;
    }
    return totals;
  }

  std::vector<ObjectId> last_ids;
  std::map<std::size_t, std::pair<std::int64_t, std::int64_t>> live;
};

std::map<std::string, SeenObject> capture(AllocationTracking& tracking) {
  AllocationTracking::Mark mark;
  return objects_of(*tracking.capture({}, mark));
}

}  // namespace

TEST_CASE("ids, stacks and intervals follow objects through moves, resizes and deaths") {
  const unsigned seed = GENERATE(range(1U, 9U));
  CAPTURE(seed);
  MonitoredModel vm;
  vm.stack.caches = seed % 2 == 0;
  Mutator mutator(vm, seed);
  for (int i = 0; i < 200; ++i) mutator.step();
  mutator.births.clear();

  AllocationTracking tracking(vm.monitor, true, must_not_end);
  Bars bars;
  bars.apply(tracking.first_mark());
  std::map<std::string, ObjectId> ids;
  std::set<ObjectId> used;
  for (int round = 0; round < 10; ++round) {
    for (int i = 1; i <= 300; ++i) {
      mutator.step();
      if (i % 110 == 0) bars.apply(*tracking.mark());
    }
    AllocationTracking::Mark mark;
    const auto seen = objects_of(*tracking.capture({}, mark));
    bars.apply(mark);
    REQUIRE(bars.live == bars.expected(seen));

    const ObjectId newest = used.empty() ? ObjectId::GcRoots : *used.rbegin();
    REQUIRE(seen.size() == vm.heap.objects.size());
    for (const auto& [address, object] : vm.heap.objects) {
      const auto& [id, size, stack] = seen.at(object.name);
      REQUIRE(size == object.size);
      REQUIRE(stack == mutator.births[object.name]);
      REQUIRE(vm.monitor.id_at(address) == id);
      if (ids.emplace(object.name, id).second) {
        REQUIRE((id > newest && used.insert(id).second && static_cast<unsigned>(id) % 2 == 1));
      }
      REQUIRE(ids.at(object.name) == id);
    }
    for (const auto& [name, id] : ids) {
      if (round == 9) REQUIRE((vm.monitor.address_of(id) != Address::Null) == seen.contains(name));
    }
  }
}

TEST_CASE("objects that die young take no id, and are still counted") {
  MonitoredModel vm;
  vm.stack.push("main");
  AllocationTracking tracking(vm.monitor, true, must_not_end);
  const ObjectId before = tracking.first_mark().last_id;
  for (int i = 0; i < 50; ++i) {
    vm.heap.allocate(Address{64}, "freed", 16);
    vm.heap.free(Address{64});
    vm.heap.allocate(Address{64}, "collected", 16);
    vm.heap.trace(Collection::Minor, {{Address{0}, Address{4096}}}, {});
  }
  AllocationTracking::Mark mark;
  const auto graph = tracking.capture({}, mark);
  CHECK(mark.last_id == before);
  CHECK(graph->outline.trace_tree.back().count == 100);
  CHECK(graph->outline.trace_tree.back().size == 1600);
}

TEST_CASE("each recording has its own baseline, and outlives the other") {
  MonitoredModel vm;
  vm.stack.push("main");
  auto first = std::make_unique<AllocationTracking>(vm.monitor, true, must_not_end);
  vm.heap.allocate(Address{64}, "early", 16);
  AllocationTracking second(vm.monitor, true, must_not_end);
  vm.heap.allocate(Address{128}, "late", 16);
  CHECK(capture(*first).at("early").stack == "main:1");
  first.reset();
  vm.heap.allocate(Address{192}, "last", 16);

  AllocationTracking::Mark mark;
  const auto graph = second.capture({}, mark);
  const auto seen = objects_of(*graph);
  CHECK(seen.at("early").stack.empty());
  CHECK(seen.at("late").stack == "main:1");
  CHECK(seen.at("last").stack == "main:1");
  CHECK(graph->outline.trace_tree.back().count == 2);
}

TEST_CASE("a timeline at a limit ends, says why, and keeps what it has") {
  MonitoredModel vm;
  const bool short_of_ids = GENERATE(false, true);
  (short_of_ids ? vm.limits.spare_ids : vm.limits.stacks) = short_of_ids ? ~0U / 2 - 1 : 1;
  vm.stack.push("main");
  std::string reason;
  AllocationTracking tracking(vm.monitor, true, [&](std::string_view why) { reason += why; });
  vm.heap.allocate(Address{64}, "recorded", 16);
  CHECK(tracking.mark());
  CHECK_THAT(reason, Catch::Contains(short_of_ids ? "ids" : "stacks"));
  CHECK(vm.heap.budget == report_no_allocation);

  vm.heap.allocate(Address{128}, "too late", 16);
  CHECK_FALSE(tracking.mark());
  const auto seen = capture(tracking);
  CHECK(seen.at("recorded").stack == "main:1");
  CHECK(seen.at("too late").stack.empty());
}

TEST_CASE("ids are dropped with the last lease, and not given out again") {
  MonitoredModel vm;
  vm.heap.allocate(Address{64}, "kept", 16);
  HeapMonitor::IdLease lease = vm.monitor.lease_ids();
  const ObjectId id = objects_of(*vm.monitor.capture({})).at("kept").id;
  lease.reset();
  CHECK(vm.heap.observer == nullptr);
  CHECK(vm.monitor.id_at(Address{64}) == ObjectId::None);
  lease = vm.monitor.lease_ids();
  CHECK(objects_of(*vm.monitor.capture({})).at("kept").id > id);
}

}  // namespace porthole::test
