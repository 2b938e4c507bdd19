#include "heap/snapshot_stream.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <set>

#include "agent/heap/monitored_model.h"
#include "cdp/json_document.h"
#include "heap/graph_capture.h"

namespace porthole::test {
namespace {

using Framing = SnapshotStream::Framing;
using Lines = std::multiset<std::string>;

/// A snapshot read back from its text, as lines such as "object A -property b-> object B".
struct Reading {
  explicit Reading(const std::string& text) {
    const cdp::JsonDocument document(text, 16);
    const auto list = [&](const char* key) { return document.root().find(key)->children(); };
    const auto strings = list("strings");
    const auto string_at = [&](cdp::JsonValue index) {
      return std::string(strings.at(*index.integer()).string());
    };

    const auto node_fields = list("nodes");
    std::vector<std::string> names;
    std::vector<std::size_t> owners;
    for (std::size_t at = 0; at < node_fields.size(); at += 5) {
      owners.insert(owners.end(), *node_fields[at + 4].integer(), names.size());
      names.push_back(std::string(formats::node_type_names()[*node_fields[at].integer()]) + " " +
                      string_at(node_fields[at + 1]));
      sizes.push_back(*node_fields[at + 3].integer());
      ids[names.back()] = *node_fields[at + 2].integer();
      REQUIRE(used_ids.insert(ids[names.back()]).second);
    }
    const auto edge_fields = list("edges");
    REQUIRE(edge_fields.size() == 3 * owners.size());
    for (std::size_t at = 0; at < edge_fields.size(); at += 3) {
      const auto type = *edge_fields[at].integer();
      const cdp::JsonValue label = edge_fields[at + 1];
      const bool indexed = formats::is_indexed(static_cast<formats::EdgeType>(type));
      edges.insert(names[owners[at / 3]] + " -" + std::string(formats::edge_type_names()[type]) +
                   " " + (indexed ? std::to_string(*label.integer()) : string_at(label)) + "-> " +
                   names.at(*edge_fields[at + 2].integer() / 5));
    }
    const cdp::JsonValue head = *document.root().find("snapshot");
    REQUIRE(head.find("node_count")->number() == names.size());
    REQUIRE(head.find("edge_count")->number() == owners.size());
    REQUIRE(edges.erase("synthetic  -element 1-> synthetic (GC roots)") == 1);
    for (const cdp::JsonValue field : list("locations")) locations.push_back(*field.integer());
  }

  Lines edges;
  std::map<std::string, std::int64_t> ids;
  std::set<std::int64_t> used_ids;
  std::vector<std::int64_t> sizes;
  std::vector<std::int64_t> locations;
};

struct Snapshots {
  std::string text(Framing framing, const std::function<void(GraphSink&)>& describe) {
    auto graph = std::make_unique<CapturedGraph>();
    GraphCapture capture(*graph, objects, offheap_ids, options);
    describe(capture);
    capture.finish();
    SnapshotStream stream(std::move(graph), framing);
    std::string whole;
    for (std::string chunk; stream.write(chunk); chunk.clear()) {
      // Each chunk must be a valid string by itself.
      whole += framing == Framing::File ? std::string_view(chunk)
                                        : cdp::JsonDocument('"' + chunk + '"', 1).root().string();
    }
    return whole;
  }

  Reading take(const std::function<void(GraphSink&)>& describe) {
    const std::string file = text(Framing::File, describe);
    REQUIRE(file == text(Framing::JsonString, describe));
    return Reading(file);
  }

  ObjectTable objects;
  OffheapIds offheap_ids;
  GraphCapture::Options options;
};

void add(GraphSink& sink, Address address, const std::string& name,
         NodeType type = NodeType::Object) {
  sink.object(address, sink.define_class(type, sink.name(std::string_view(name)), {}), 16);
}

constexpr Address first{64};
constexpr Address second{128};
constexpr Address third{192};

}  // namespace

TEST_CASE_METHOD(Snapshots, "every edge reaches its target, in whatever order nodes come") {
  const std::uintptr_t stride = GENERATE(8, 40, 3 << 20);
  const int swaps = GENERATE(0, 20, 1000);
  std::mt19937 random(stride + swaps);
  std::vector<unsigned> order(300);
  std::iota(order.begin(), order.end(), 0);
  for (int i = 0; i < swaps; ++i) std::swap(order[random() % 300], order[random() % 300]);
  const auto address = [&](unsigned node) { return Address{4096 + node * stride}; };

  Lines expected;
  std::map<unsigned, std::vector<unsigned>> targets;
  for (const unsigned node : order) {
    for (unsigned i = 0, count = random() % 4; i < count; ++i) {
      targets[node].push_back(random() % 300);
      expected.insert("object " + std::to_string(node) + " -element " + std::to_string(i) +
                      "-> object " + std::to_string(targets[node].back()));
    }
  }
  const Reading reading = take([&](GraphSink& sink) {
    for (const unsigned node : order) {
      add(sink, address(node), std::to_string(node));
      for (unsigned i = 0; i < targets[node].size(); ++i) {
        sink.edge(Label::element(i), address(targets[node][i]));
      }
    }
  });
  CHECK(reading.edges == expected);
}

TEST_CASE_METHOD(Snapshots,
                 "roots, ephemerons and unreported targets get the edges DevTools reads") {
  const Reading reading = take([](GraphSink& sink) {
    sink.global(third);
    add(sink, first, "Key");
    sink.edge(Label::element(~0U - 1), Address{8000});
    add(sink, second, "Value");
    add(sink, third, "WeakMap");
    sink.ephemeron(first, second);
    sink.roots(sink.name("(timers)"), RootKind::Program);
    sink.edge(Label::element(0), first);
    sink.roots(sink.name("(caches)"), RootKind::Engine);
  });
  const std::string pair =
      "-internal 1 / part of key (Key @5) -> value (Value @7) pair in WeakMap (table @9)-> ";
  CHECK(reading.edges ==
        Lines{"synthetic  -shortcut WeakMap-> object WeakMap",
              "synthetic  -shortcut (timers)-> object (timers)",
              "synthetic (GC roots) -element 1-> synthetic (caches)",
              "object (timers) -element 0-> object Key",
              "object Key -property 4294967294-> synthetic (not reported by the host)",
              "object Key " + pair + "object Value", "object WeakMap " + pair + "object Value"});
}

TEST_CASE_METHOD(Snapshots, "text of any encoding survives, and is cut between characters") {
  const std::u16string long_pairs = std::u16string(1023, u'x') + u"😀";
  const std::string long_utf8 = std::string(1023, 'y') + "é";
  const std::u16string lone = {u'a', 0xD800};
  const Reading reading = take([&](GraphSink& sink) {
    std::uintptr_t address = 0;
    for (const Text text : {Text::latin1("caf\xe9"), Text(u"😀 \"\\\n"), Text("bad \xff"), Text(""),
                            Text(lone), Text(long_pairs), Text(std::string_view(long_utf8))}) {
      sink.string(Address{address += 64}, text, 16);
    }
    // Enough for several chunks.
    for (int i = 0; i < 300; ++i) sink.data(std::u16string_view(std::u16string(1000, u'☃')));
  });
  for (const std::string& text :
       std::vector<std::string>{"café", "😀 \"\\\n", "bad \uFFFD", "", "a\xED\xA0\x80",
                                std::string(1023, 'x'), std::string(1023, 'y')}) {
    CHECK(reading.ids.contains("string " + text));
  }
}

TEST_CASE_METHOD(Snapshots, "numbers become nodes on request, and redaction keeps the graph") {
  const auto describe = [](GraphSink& sink) {
    add(sink, first, "A");
    sink.number(Label::property(sink.name("n")), 100000);
    sink.number(Label::element(0), 100000);
    sink.number(Label::element(1), -0.5);
    sink.edge(Label::property(sink.data("secret key")), second);
    sink.string(second, "secret text", 16);
  };
  CHECK(take(describe).edges == Lines{"object A -property secret key-> string secret text"});

  options.numbers = true;
  const Reading plain = take(describe);
  CHECK(plain.edges == Lines{"object A -property n-> number 100000",
                             "object A -element 0-> number 100000",
                             "object A -element 1-> number -0.5",
                             "object A -property secret key-> string secret text"});
  CHECK(plain.used_ids.size() == 6);
  CHECK(plain.ids.at("number -0.5") % 2 == 0);

  options.redact = true;
  const Reading redacted = take(describe);
  CHECK(redacted.edges == Lines{"object A -property n-> number (redacted)",
                                "object A -element 0-> number (redacted)",
                                "object A -element 1-> number (redacted)",
                                "object A -property (redacted)-> string (redacted)"});
  CHECK(redacted.used_ids == plain.used_ids);
  CHECK_THAT(text(Framing::File, describe), !Catch::Contains("secret"));
}

TEST_CASE_METHOD(Snapshots, "objects of one class each keep their own size") {
  const Reading reading = take([](GraphSink& sink) {
    const ClassId same = sink.define_class(NodeType::Object, sink.name("A"), {});
    std::uintptr_t address = 0;
    for (const std::size_t size : {0UL, 24UL, 24UL, 0UL, 40UL, 1UL << 40, 24UL}) {
      sink.object(Address{address += 64}, same, size);
    }
    sink.string(Address{address + 64}, "text", 32);
  });
  CHECK(reading.sizes == std::vector<std::int64_t>{0, 0, 0, 24, 24, 0, 40, 0xffff'ffff, 24, 32});
}

TEST_CASE_METHOD(Snapshots, "a native object keeps an even id while snapshots keep finding it") {
  const auto with_buffer = [](GraphSink& sink) { add(sink, first, "Bytes", NodeType::Native); };
  const std::int64_t id = take(with_buffer).ids.at("native Bytes");
  CHECK(id % 2 == 0);
  CHECK(take(with_buffer).ids.at("native Bytes") == id);
  take([](GraphSink&) {});
  CHECK(take(with_buffer).ids.at("native Bytes") > id);
}

TEST_CASE_METHOD(Snapshots, "a class's definition is each instance's location, counted from 0") {
  const Reading reading = take([](GraphSink& sink) {
    add(sink, first, "Plain");
    sink.object(second, sink.define_class(NodeType::Object, sink.name("A"), {ScriptId{3}, 7, 2}),
                8);
  });
  CHECK(reading.locations == std::vector<std::int64_t>{15, 3, 6, 1});
}

}  // namespace porthole::test
