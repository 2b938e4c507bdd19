#include "analysis/heap/leaks.h"

#include <catch2/catch.hpp>
#include <functional>

#include "analysis/heap/test_heap.h"

namespace porthole::analysis {
namespace {

constexpr int stretch = 40;

/// Shows the finder the heap that `fill` makes after each of five stretches of rounds.
std::vector<Leak> leaks_of(const std::function<void(TestHeap&, int rounds)>& fill) {
  LeakFinder finder;
  std::vector<Leak> leaks;
  for (int rounds = stretch; !finder.is_ready(); rounds += stretch) {
    TestHeap heap;
    fill(heap, rounds);
    leaks = finder.add(heap.build(), rounds);
  }
  return leaks;
}

/// An array that holds the items made from round `first` up to round `end`.
void add_items(TestHeap& heap, const std::string& name, int first, int end) {
  const NodeIndex array = heap.set(TestHeap::global, name, heap.object("Array"));
  for (int round = first; round < end; ++round) {
    const NodeIndex item = heap.push(array, heap.object("Item", 16, 100'000 + 2 * round));
    heap.set(item, "text", heap.add(NodeType::String, "text", 100, 100'001 + 2 * round));
  }
}

TEST_CASE("a leak is one finding: what was put in the container, with all that it drags along") {
  const auto leaks = leaks_of([](TestHeap& heap, int n) { add_items(heap, "items", 0, n); });
  REQUIRE(leaks.size() == 1);
  CHECK(leaks[0].culprit.class_name == "Item");
  CHECK(leaks[0].culprit.objects == 1);
  CHECK(leaks[0].bytes == 116);
  CHECK(leaks[0].path == RetainerPath{"global.items", "Array[*]"});
  CHECK(leaks[0].dragged.at(0).class_name == "(string)");
}

TEST_CASE("a leak is followed when the path to it changes") {
  const auto leaks = leaks_of([](TestHeap& heap, int n) {
    add_items(heap, n % (2 * stretch) == 0 ? "even" : "odd", 0, n);
  });
  REQUIRE(leaks.size() == 1);
  CHECK(leaks[0].culprit.objects == 1);
}

TEST_CASE("a cache is no leak once it is full, whenever that was") {
  const int capacity = GENERATE(1, 30, 100, 170);
  const int head_start = GENERATE(0, 1000);
  CHECK(leaks_of([&](TestHeap& heap, int n) {
          add_items(heap, "cache", std::max(0, head_start + n - capacity), head_start + n);
        }).empty());
}

TEST_CASE("a buffer that gets flushed is no leak") {
  const int period = GENERATE(7, 39, 41, 100, 190);
  CAPTURE(period);
  CHECK(leaks_of([&](TestHeap& heap, int n) {
          add_items(heap, "batch", n - n % period, n);
        }).empty());
}

TEST_CASE("what only the engine holds is no leak") {
  const auto leaks = leaks_of([](TestHeap& heap, int n) {
    const NodeIndex cache = heap.add(NodeType::Synthetic, "(Compilation cache)", 0);
    heap.push(root_node, cache);
    for (int i = 0; i < n; ++i) heap.push(cache, heap.add(NodeType::String, "source", 32));
  });
  CHECK(leaks.empty());
}

TEST_CASE("an object that keeps getting bigger is a leak, and one that stopped is not") {
  const auto leaks_with = [](const std::vector<std::uint64_t>& sizes) {
    return leaks_of([&](TestHeap& heap, int n) {
             heap.set(TestHeap::global, "log", heap.object("Log", sizes[n / stretch - 1]));
           })
        .size();
  };
  CHECK(leaks_with({1000, 2000, 3000, 4000, 5000}) == 1);
  CHECK(leaks_with({1000, 2000, 2000, 4000, 4000}) == 1);
  CHECK(leaks_with({1000, 2000, 4000, 4000, 4000}) == 0);
  CHECK(leaks_with({1000, 2000, 1000, 4000, 8000}) == 0);
  CHECK(leaks_with({1000, 1001, 1002, 1003, 1004}) == 0);
}

}  // namespace
}  // namespace porthole::analysis
