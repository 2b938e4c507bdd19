// The collector, held against a plain model of a random graph.
#include <catch2/catch.hpp>
#include <map>
#include <random>
#include <set>

#include "runtime/collections.h"
#include "runtime/vm.h"

using namespace demovm;

namespace {

// Each node is a ValueArray: its id, a tag that tells it from the VM's own arrays, then its edges.
constexpr size_t first_edge = 2;
constexpr Immediate node_tag = Value::from_double(0.123456789);
constexpr int no_node = -1;

int id_of(Value node) { return node.is_hole() ? no_node : node.as<ValueArray>()->at(0).as_int32(); }

bool is_node(const Cell* cell) {
  return cell->is<ValueArray>() && cell->as<ValueArray>()->length() >= first_edge &&
         cell->as<ValueArray>()->at(1).is_identical(node_tag);
}

// It also follows every node's address through the collector's reports alone.
class RandomGraph final : CollectionListener {
 public:
  RandomGraph(const HeapOptions& options, unsigned seed) : vm_({options}), random_(seed) {
    roots_.values().resize(32);
    root_ids_.assign(roots_.size(), no_node);
    vm_.heap.set_collection_listener(this);
  }
  ~RandomGraph() { vm_.heap.set_collection_listener(nullptr); }

  void mutate() {
    const size_t choice = below(100);
    if (choice < 45) return add_node();
    if (choice < 85) return link();
    if (choice < 90) return slide_edges();
    if (choice < 99) return set_root(wander());
    vm_.heap.collect(below(4) == 0 ? Collection::Full : Collection::Minor);
  }

  void verify() {
    vm_.heap.collect(Collection::Full);
    std::map<int, const void*> walked;
    size_t wrong_edges = 0;
    vm_.heap.for_each_cell([&](Cell* cell) {
      if (!is_node(cell)) return;
      walked[id_of(cell)] = cell;
      std::vector<int> edges;
      for (const Value edge : edges_of(cell)) edges.push_back(id_of(edge));
      wrong_edges += edges != edges_[id_of(cell)] ? 1 : 0;
    });
    std::set<int> survivors;
    for (const auto& [id, address] : walked) survivors.insert(id);

    REQUIRE(wrong_edges == 0);
    REQUIRE(survivors == reachable());
    REQUIRE(walked == addresses_);
    for (size_t i = 0; i < roots_.size(); ++i) REQUIRE(id_of(roots_[i]) == root_ids_[i]);
  }

 private:
  static std::span<Value> edges_of(Value node) {
    return node.as<ValueArray>()->values().subspan(first_edge);
  }
  size_t below(size_t bound) { return random_() % bound; }

  // A node a few steps from a root, or the hole.
  Value wander() {
    Value node = roots_[below(roots_.size())];
    for (size_t steps = below(6); steps > 0 && !node.is_hole(); --steps) {
      const Value next = edges_of(node)[below(std::min<size_t>(edges_of(node).size(), 8))];
      if (!next.is_hole()) node = next;
    }
    return node;
  }

  void set_root(Value node) {
    const size_t index = below(roots_.size());
    roots_.values()[index] = node;
    root_ids_[index] = id_of(node);
  }

  void set_edge(Value from, size_t index, Value to) {
    vm_.heap.write(edges_of(from)[index], to);
    edges_[id_of(from)][index] = id_of(to);
  }

  void add_node() {
    const size_t kind = below(200);
    const size_t degree = kind == 0  ? Heap::max_young_size / sizeof(Value)
                          : kind < 8 ? 300
                                     : 1 + below(5);
    ValueArray* const node = ValueArray::allocate(vm_, first_edge + degree);
    node->set(vm_, 0, Value::int32(static_cast<int>(edges_.size())));
    node->set(vm_, 1, node_tag);
    edges_.emplace_back(degree, no_node);
    addresses_[id_of(node)] = node;
    for (size_t i = 0; i < std::min<size_t>(degree, 300); ++i)
      set_edge(node, below(degree), wander());
    set_root(node);
  }

  void link() {
    const Value from = wander();
    if (!from.is_hole()) set_edge(from, below(edges_of(from).size()), wander());
  }

  void slide_edges() {
    const Value node = wander();
    if (node.is_hole()) return;
    const std::span<Value> edges = edges_of(node);
    vm_.heap.write_range(edges.data(), edges.data() + 1, edges.size() - 1);
    std::vector<int>& model = edges_[id_of(node)];
    std::copy(model.begin() + 1, model.end(), model.begin());
  }

  std::set<int> reachable() const {
    std::set<int> seen;
    for (std::vector<int> pending = root_ids_; !pending.empty();) {
      const int id = pending.back();
      pending.pop_back();
      if (id != no_node && seen.insert(id).second)
        pending.insert(pending.end(), edges_[id].begin(), edges_[id].end());
    }
    return seen;
  }

  void on_collection_begin(Collection) override {}
  void on_collection_end(Collection) override {}
  void on_relocation(const Relocation& relocation, std::span<const void* const>) override {
    for (auto& [id, address] : addresses_) {
      if (relocation.contains(address)) address = relocation.forward(address);
    }
    std::erase_if(addresses_, [](const auto& entry) { return entry.second == nullptr; });
  }

  Vm vm_;
  std::mt19937 random_;
  LocalList roots_{vm_};
  std::vector<int> root_ids_;
  std::vector<std::vector<int>> edges_;
  std::map<int, const void*> addresses_;
};

Local<WeakMap> new_weak_map(Vm& vm) {
  auto map = new_object<WeakMap>(vm, vm.intrinsics.weak_map_prototype);
  init_collection(vm, map);
  return map;
}

size_t live_bytes(Vm& vm) {
  vm.heap.collect(Collection::Full);
  return vm.heap.usage().used;
}

}  // namespace

TEST_CASE("exactly what is reachable survives, where the reports say it went") {
  const unsigned seed = GENERATE(1, 2, 3, 4);
  const bool stress = seed == 4;
  CAPTURE(seed);
  RandomGraph graph({.nursery_size = 128 << 10, .stress = stress}, seed);
  for (int round = 0; round < 5; ++round) {
    for (int step = 0; step < (stress ? 300 : 1500); ++step) graph.mutate();
    graph.verify();
  }
}

TEST_CASE("a cell that stays put follows one that slides") {
  const size_t length = GENERATE(1, 1000, 100'000);
  Vm vm;
  const Local holder(vm, ValueArray::allocate(vm, length));
  // Enough lies between the two that they are in different regions.
  const Local spacer(vm, ValueArray::allocate(vm, 100'000));
  vm.heap.collect(Collection::Full);
  Local gap(vm, ValueArray::allocate(vm, 100'000));
  const auto target = new_plain_object(vm);
  holder->set(vm, length - 1, target);
  vm.heap.collect(Collection::Minor);

  const Cell* const holder_before = holder;
  const Cell* const target_before = target;
  gap = nullptr;
  vm.heap.collect(Collection::Full);
  REQUIRE(*holder == holder_before);
  REQUIRE(*target != target_before);
  CHECK(holder->at(length - 1).is_identical(target));
}

TEST_CASE("a long list is collected without recursion, and its memory comes back") {
  Vm vm;
  const size_t empty = live_bytes(vm);
  constexpr size_t length = 500'000;
  Local<Value> head(vm);
  for (size_t i = 0; i < length; ++i) {
    ValueArray* const link = ValueArray::allocate(vm, 1);
    link->set(vm, 0, head);
    head = link;
  }
  CHECK(live_bytes(vm) == empty + length * 16);
  head = Value::null();
  CHECK(live_bytes(vm) == empty);
}

TEST_CASE("a chain of weak entries lives exactly as long as its first key") {
  Vm vm;
  const auto forwards = new_weak_map(vm);
  const auto backwards = new_weak_map(vm);
  constexpr uint32_t length = 10'000;
  // Each entry's key is the value of a later one, in the other table: the worst order.
  auto key = new_plain_object(vm);
  for (uint32_t i = 0; i < 2 * length; ++i) {
    const auto earlier = new_plain_object(vm);
    collection_set(vm, i % 2 == 0 ? forwards : backwards, earlier, key);
    key = earlier;
  }
  vm.heap.collect(Collection::Full);
  CHECK(forwards->table->count == length);
  CHECK(backwards->table->count == length);
  CHECK(collection_find(vm, backwards, key) != nullptr);

  key = nullptr;
  vm.heap.collect(Collection::Full);
  CHECK(forwards->table->count + backwards->table->count == 0);
}

TEST_CASE("a weak entry's value does not keep its own key alive") {
  Vm vm;
  const auto map = new_weak_map(vm);
  {
    const auto key = new_plain_object(vm);
    collection_set(vm, map, key, key);
  }
  vm.heap.collect(Collection::Full);
  CHECK(map->table->count == 0);
}

TEST_CASE("a slot that is stored to again and again is remembered once in effect") {
  Vm vm;
  const Local old(vm, ValueArray::allocate(vm, 1));
  vm.heap.collect(Collection::Minor);
  const auto young = new_plain_object(vm);
  for (int i = 0; i < 600'000; ++i) old->set(vm, 0, i % 2 == 0 ? Value::null() : Value(*young));
  vm.heap.collect(Collection::Minor);
  CHECK(old->at(0).is_identical(young));
}

TEST_CASE("stress moves young and old cells alike") {
  Vm vm({{.stress = true}});
  const auto object = new_plain_object(vm);
  const Object* const young = object;
  new_plain_object(vm);
  const Object* const promoted = object;
  CHECK(promoted != young);
  vm.heap.collect(Collection::Full);
  CHECK(*object != promoted);
}

TEST_CASE("locals stay rooted in containers, whatever order they go in") {
  Vm vm;
  std::vector<Local<String>> strings;
  strings.reserve(10);  // Too few, so that growing copies them too.
  for (int i = 0; i < 100; ++i) strings.push_back(new_string(vm, "text " + std::to_string(i)));
  strings.erase(strings.begin(), strings.begin() + 50);
  vm.heap.collect(Collection::Full);
  for (int i = 0; i < 50; ++i) CHECK(strings[i]->to_utf8() == "text " + std::to_string(50 + i));
}
