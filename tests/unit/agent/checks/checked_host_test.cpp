// Each mistake that a host can make is logged under its name, and a correct host logs nothing.
#include <porthole/agent.h>

#include <catch2/catch.hpp>
#include <random>
#include <thread>

#include "agent/model_vm.h"

namespace porthole::test {
namespace {

using Names = std::vector<std::string>;

constexpr Address first{0x1000};
constexpr Address second{0x2000};
constexpr Address inside_first{0x1008};

/// The model's heap, with more said at the start or the end of each description.
struct Embellished final : HeapHost {
  HeapUsage usage() override { return {}; }
  void collect(Collection) override {}
  void observe(HeapObserver* observer, AllocationBudget budget) override {
    model.observe(observer, budget);
  }
  void describe(const GraphRequest& request, GraphSink& sink) override {
    if (before) before(sink);
    model.describe(request, sink);
    if (has_global && !model.objects.empty()) sink.global(model.objects.begin()->first);
    if (after) after(sink);
  }

  ModelHeap model;
  bool has_global = true;
  std::function<void(GraphSink&)> before;
  std::function<void(GraphSink&)> after;
};

struct Checked {
  Checked() {
    heap.model.allocate(first, "First", 32);
    snapshot();
  }

  void snapshot() {
    const auto profile = agent.take_snapshot();
    for (std::string text; profile->read(text);) {
    }
  }

  Names names() const {
    const std::size_t start = std::string_view("host check: ").size();
    Names found;
    for (const std::string& line : lines)
      found.push_back(line.substr(start, line.find(':', start) - start));
    return found;
  }

  Embellished heap;
  ModelStack stack;
  std::vector<std::string> lines;
  Agent agent{
      {.heap = &heap, .stack = &stack},
      {.check_host = true, .log = [this](std::string_view line) { lines.emplace_back(line); }}};
};

ClassId class_of(GraphSink& sink, const char* name) {
  return sink.define_class(NodeType::Object, sink.name(name), {});
}

}  // namespace

TEST_CASE_METHOD(Checked,
                 "a host that allocates, moves, resizes and frees correctly is not blamed") {
  const auto timeline = agent.record_allocations();
  stack.push("main");
  std::mt19937 random(5);
  const auto anywhere = [&] { return Address{0x1000 + 64 * (random() % 200)}; };
  for (int step = 0; step < 3000; ++step) {
    const Address at = anywhere();
    const Address to = anywhere();
    if (!heap.model.objects.contains(at)) {
      heap.model.allocate(at, "Thing", 8 + random() % 57);
    } else if (step % 3 == 0) {
      heap.model.free(at);
    } else if (step % 3 == 1) {
      heap.model.resize(at, 8 + random() % 57);
    } else if (!heap.model.objects.contains(to)) {
      heap.model.move(at, to);
    }
    if (step % 500 == 0) snapshot();
    if (step % 700 != 0) continue;
    std::map<Address, Address> compacted;
    for (const auto& [address, object] : heap.model.objects) {
      if (random() % 2 == 0) compacted.emplace(address, Address{0x1000 + 64 * compacted.size()});
    }
    heap.model.trace(Collection::Full, {{Address{0}, Address{1 << 20}}}, compacted);
  }
  snapshot();
  CHECK(lines.empty());
}

TEST_CASE_METHOD(Checked, "mistakes in a description") {
  std::string expected;
  SECTION("roots that lead nowhere") {
    heap.has_global = false;
    heap.after = [](GraphSink& sink) { sink.roots(sink.name("(stack)"), RootKind::Program); };
    expected = "no-roots";
  }
  SECTION("an edge to an unreported object, which is named") {
    heap.after = [](GraphSink& sink) { sink.edge(Label::property(sink.name("next")), second); };
    snapshot();
    CHECK_THAT(lines.at(0),
               Catch::Contains("edge 'next' of First at 0x1000 (32 bytes) leads to 0x2000"));
    lines.clear();
    expected = "edge-to-unreported-object";
  }
  SECTION("a global that is not reported") {
    heap.after = [](GraphSink& sink) { sink.global(second); };
    expected = "edge-to-unreported-object";
  }
  SECTION("one object inside another") {
    heap.after = [](GraphSink& sink) { sink.object(inside_first, class_of(sink, "Inner"), 8); };
    expected = "overlapping-objects";
  }
  SECTION("one object twice") {
    heap.after = [](GraphSink& sink) { sink.string(first, "again", 32); };
    expected = "object-reported-twice";
  }
  SECTION("a tagged pointer") {
    heap.after = [](GraphSink& sink) { sink.edge(Label::element(0), Address{0x1001}); };
    expected = "bad-address";
  }
  SECTION("a class from nowhere") {
    heap.after = [](GraphSink& sink) { sink.object(second, ClassId{999}, 8); };
    expected = "unknown-id";
  }
  SECTION("a name from nowhere") {
    heap.after = [](GraphSink& sink) { sink.edge(Label::property(NameId{999}), first); };
    expected = "unknown-id";
  }
  SECTION("an edge before any node") {
    heap.before = [](GraphSink& sink) { sink.edge(Label::element(0), first); };
    expected = "edge-without-node";
  }
  SECTION("an allocation meanwhile") {
    heap.after = [&](GraphSink&) { heap.model.observer->on_allocation(second, 8); };
    expected = "untimely-report";
  }
  SECTION("an object that vanished") {
    heap.model.objects.erase(first);
    expected = "unreported-death";
  }
  SECTION("an object that was reported dead") {
    heap.model.observer->on_death(first);
    expected = "description-of-dead-object";
  }
  snapshot();
  CHECK(names() == Names{expected});
}

TEST_CASE_METHOD(Checked, "mistakes in reports") {
  HeapObserver& observer = *heap.model.observer;
  SECTION("an allocation on top of a live object") {
    observer.on_allocation(inside_first, 8);
    CHECK(names() == Names{"overlapping-objects"});
  }
  SECTION("two objects forwarded to one place") {
    heap.model.allocate(second, "Second", 32);
    heap.model.trace(Collection::Full, {{first, Address{0x3000}}},
                     {{first, first}, {second, first}});
    CHECK(names() == Names{"overlapping-objects"});
  }
  SECTION("any use of a dead object") {
    observer.on_death(first);
    observer.on_move(first, second);
    observer.on_resize(first, 8);
    observer.on_death(first);
    CHECK(names() == Names{"move-of-dead-object", "resize-of-dead-object", "death-of-dead-object"});
  }
  SECTION("calls from another thread") {
    std::thread([&] {
      observer.on_death(first);
      agent.safepoint();
    }).join();
    CHECK(names() == Names(2, "wrong-thread"));
    CHECK_THAT(lines[1], Catch::Contains("Agent::safepoint"));
  }
  SECTION("a flood is cut short") {
    for (int i = 0; i < 100; ++i) observer.on_death(Address{1});
    CHECK(names() == Names(6, "bad-address"));
  }
}

}  // namespace porthole::test
