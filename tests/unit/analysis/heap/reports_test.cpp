// Summaries, differences and retainer paths, on heaps small enough to work out in the head.
#include <catch2/catch.hpp>

#include "analysis/heap/diff.h"
#include "analysis/heap/sizes.h"
#include "analysis/heap/summary.h"
#include "analysis/heap/test_heap.h"
#include "analysis/heap/why.h"

namespace porthole::analysis {
namespace {

using Lines = std::vector<std::string>;
constexpr NodeIndex global = TestHeap::global;

std::vector<std::uint64_t> retained_in(const TestHeap& heap) {
  const HeapSnapshot snapshot = heap.build();
  return retained_sizes(heap_dominators(snapshot), shallow_sizes(snapshot));
}

/// "name count shallow retained" for each class.
Lines class_rows(const HeapSnapshot& snapshot) {
  const HeapSummary summary = summarize(snapshot, 0);
  Lines rows;
  for (const auto& row : summary.classes) {
    rows.push_back(fmt::format("{} {} {} {}", summary.classification.all[row.index].name, row.count,
                               row.shallow, row.retained));
  }
  return rows;
}

/// "count: path" for each way in which a class is held.
Lines why(const TestHeap& heap, std::string_view name) {
  const HeapSnapshot snapshot = heap.build();
  const auto objects = find_instances(snapshot, classify(snapshot), name);
  Lines lines;
  for (const auto& holding : explain(snapshot, objects, 100).holdings) {
    lines.push_back(fmt::format("{}: {}", holding.count, fmt::join(holding.path, " -> ")));
  }
  return lines;
}

NodeIndex add_list(TestHeap& heap, int length) {
  const NodeIndex head = heap.set(global, "list", heap.object("Link"));
  for (NodeIndex last = head; --length > 0;) last = heap.set(last, "next", heap.object("Link"));
  return head;
}

TEST_CASE("a backing store's size goes to its owner, if it has only one") {
  TestHeap heap;
  const NodeIndex first = heap.set(global, "first", heap.object("Array"));
  const NodeIndex second = heap.set(global, "second", heap.object("Array"));
  heap.link(first, EdgeType::Internal, "elements", heap.add(NodeType::Array, "", 100));
  const NodeIndex shared = heap.add(NodeType::Array, "", 1000);
  heap.link(first, EdgeType::Internal, "shared", shared);
  heap.link(second, EdgeType::Internal, "shared", shared);
  HeapSnapshot snapshot = heap.build();
  CHECK(class_rows(snapshot) == Lines{"(array) 1 1000 1000", "Array 2 132 132"});

  SECTION("and if there is a user root") {
    snapshot.node_types[global] = NodeType::Synthetic;
    CHECK(class_rows(snapshot) == Lines{"(array) 2 1100 1100", "Array 2 32 132"});
  }
}

TEST_CASE("weak edges, WeakMap tables and the engine do not share what the program holds") {
  TestHeap heap;
  const NodeIndex key = heap.set(global, "key", heap.object("Key", 1));
  const NodeIndex table = heap.set(global, "table", heap.object("WeakMap", 2));
  const NodeIndex value = heap.weak_map_entry(table, key, heap.object("Value", 4));
  heap.link(global, EdgeType::Weak, "weak", value);
  heap.link(global, EdgeType::Shortcut, "shortcut", value);
  heap.push(heap.push(root_node, heap.add(NodeType::Synthetic, "(GC roots)", 0)), value);
  CHECK(retained_in(heap)[key] == 5);
  CHECK(retained_in(heap)[table] == 2);
}

TEST_CASE("a class's retained size counts nested instances once") {
  TestHeap heap;
  add_list(heap, 10);
  CHECK(class_rows(heap.build()) == Lines{"Link 10 160 160"});
}

TEST_CASE("plain objects are named for the longest common list of properties that they have") {
  TestHeap heap;
  for (const Lines& properties :
       std::vector<Lines>{{"x"}, {"x"}, {"x", "a,b"}, {"x", "a,b"}, {"a,b", "z", "x"}, {"lone"}}) {
    const NodeIndex object = heap.push(global, heap.object("Object", 1));
    for (const std::string& name : properties) heap.set(object, name, global);
  }
  CHECK(class_rows(heap.build()) == Lines{"{x, \"a,b\"} 3 3 3", "{x} 2 2 2", "Object 1 1 1"});
}

TEST_CASE("classes of one name are told apart by where they are defined") {
  TestHeap heap;
  const NodeIndex first = heap.push(global, heap.object("Node", 1));
  const NodeIndex second = heap.push(global, heap.object("Node", 2));
  HeapSnapshot snapshot = heap.build();
  snapshot.locations = {{first, 7, 0, 0}, {second, 7, 9, 0}};
  CHECK(class_rows(snapshot) == Lines{"Node 1 2 2", "Node 1 1 1"});
}

TEST_CASE("the biggest dominators are where memory gathers") {
  TestHeap heap;
  const NodeIndex head = add_list(heap, 100);
  const NodeIndex array =
      heap.set(heap.set(global, "app", heap.object("App")), "rows", heap.object("Array"));
  for (int i = 0; i < 20; ++i) heap.push(array, heap.object("Row", 200));
  const HeapSnapshot snapshot = heap.build();
  const auto dominators = summarize(snapshot, 3).dominators;
  CHECK(dominators[0].node == array);
  CHECK(dominators[1].node == head);
  CHECK(snapshot.name(dominators[2].node) == "Row");
}

TEST_CASE("a difference matches objects by id") {
  const auto census = [](const std::vector<std::pair<std::uint32_t, std::uint64_t>>& objects) {
    TestHeap heap;
    for (const auto& [id, size] : objects) heap.push(global, heap.object("Row", size, id));
    const HeapSnapshot snapshot = heap.build();
    return take_census(snapshot, classify(snapshot));
  };
  const HeapDiff diff =
      compare(census({{13, 1}, {11, 10}}), census({{15, 100}, {11, 8}, {17, 100}}));
  REQUIRE(diff.classes.size() == 1);
  const HeapDiff::Change& row = diff.classes[0];
  CHECK(std::vector{row.added, row.added_size, row.freed, row.freed_size, row.resized} ==
        std::vector<std::int64_t>{2, 200, 1, 1, -2});
  CHECK(diff.total.size_change() == 197);
}

TEST_CASE("a difference notices ids that were given out afresh, and still has the right counts") {
  const auto census = [](NodeType type, std::uint32_t id) {
    TestHeap heap;
    heap.push(global, heap.add(type, "Row", 8, id));
    const HeapSnapshot snapshot = heap.build();
    return take_census(snapshot, classify(snapshot));
  };
  CHECK(compare(census(NodeType::Object, 11), census(NodeType::Object, 11)).ids_agree);
  CHECK_FALSE(compare(census(NodeType::Object, 11), census(NodeType::Object, 13)).ids_agree);
  CHECK_FALSE(compare(census(NodeType::Native, 12), census(NodeType::Native, 12)).ids_agree);
  const HeapDiff reused = compare(census(NodeType::Object, 11), census(NodeType::Closure, 11));
  CHECK_FALSE(reused.ids_agree);
  CHECK(reused.classes.at(0).count_change() == 1);
  CHECK(reused.classes.at(1).count_change() == -1);
}

TEST_CASE("paths read as source, and those that differ only in their keys are one") {
  TestHeap heap;
  const NodeIndex map = heap.set(global, "cache", heap.object("Map"));
  const NodeIndex table =
      heap.link(map, EdgeType::Internal, "table", heap.add(NodeType::Array, "", 8));
  const NodeIndex by_name = heap.set(global, "by name", heap.object("Object"));
  const NodeIndex scope = heap.link(heap.set(global, "run", heap.add(NodeType::Closure, "run", 8)),
                                    EdgeType::Internal, "context", heap.object("system / Context"));
  const NodeIndex array = heap.link(scope, EdgeType::Context, "spare", heap.object("Array"));
  for (int i = 0; i < 5; ++i) {
    const NodeIndex session =
        heap.link(table, EdgeType::Internal, std::to_string(i), heap.object("Session"));
    heap.set(session, "socket", heap.object("Socket"));
    if (i < 4) heap.set(by_name, fmt::format("user{}", i), heap.object("Socket"));
    if (i < 3) heap.push(array, heap.object("Socket"));
  }
  heap.link(global, EdgeType::Weak, "weak", heap.object("Socket"));
  CHECK(why(heap, "Socket") ==
        Lines{"5: global.cache -> Map -> Session.socket", "4: global[\"by name\"] -> Object[*]",
              "3: global.run -> spare in run() -> Array[*]", "1: (no strong path)"});
}

TEST_CASE("a path goes through a WeakMap's key, and avoids stacks and the engine where it can") {
  TestHeap heap;
  const NodeIndex key =
      heap.set(heap.set(global, "app", heap.object("App")), "user", heap.object("User"));
  const NodeIndex value = heap.weak_map_entry(heap.set(global, "details", heap.object("WeakMap")),
                                              key, heap.object("Details"));
  heap.push(heap.push(root_node, heap.object("(stack)", 0)), value);
  heap.push(heap.push(global, heap.add(NodeType::Code, "", 8)), value);
  CHECK(why(heap, "Details") == Lines{"1: global.app -> App.user -> WeakMap.get(User)"});
}

TEST_CASE("a list is one path") {
  TestHeap heap;
  add_list(heap, 5000);
  const Lines lines = why(heap, "Link");
  CHECK(lines.size() == 4);
  CHECK(lines[0] == "4997: global.list -> (Link.next) x 4999");
}

}  // namespace
}  // namespace porthole::analysis
