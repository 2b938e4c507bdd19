#include "formats/recording.h"

#include <catch2/catch.hpp>

#include "formats/profile_writers.h"

namespace porthole::formats {
namespace {

using Catch::Contains;

// The columns and the types are in no runtime's order, to show that `meta` is what counts.
constexpr std::string_view header = R"("snapshot":{"meta":{
  "node_fields":["id","extra","type","name","edge_count","self_size","trace_node_id"],
  "node_types":["number","number",["object","synthetic","wasm object"]],
  "edge_fields":["to_node","type","name_or_index"],"edge_types":["node",["property","element"]],
  "trace_function_info_fields":["function_id","name","script_name","script_id","line","column"],
  "trace_node_fields":["id","function_info_index","count","size","line","children"],
  "location_fields":["object_index","script_id","line","column"]},"node_count":3,"edge_count":2})";
constexpr std::string_view sections = R"("nodes":[1,0,1,0,1,0,0
,3,0,0,1,1,5000000000,8, 5 , 0,2,2,0,24,0],"edges":[7,1,99,14,0,2],
  "trace_function_infos":[0,0,0,0,0,0,1,1,2,4,10,1],
  "trace_tree":[1,0,0,0,0,[2,1,1,1,0,[8,1,2,48,12,[]],3,1,0,0,0,[]]],"samples":[1,2],
  "locations":[7,4,-1,0],"strings":["","a\"\n\u00e9\ud83d\ude00","\ud800 ]"])";

std::string snapshot_text() {
  return '{' + std::string(header) + ',' + std::string(sections) + '}';
}

/// Gives a few bytes at a time, so that every token meets the end of a buffer.
class Trickle final : public ByteSource {
 public:
  Trickle(std::string_view text, std::size_t step) : source_(text), step_(step) {}
  std::size_t read(std::span<char> buffer) override { return source_.read(buffer.first(step_)); }

 private:
  MemorySource source_;
  std::size_t step_;
};

Recording read(std::string_view text, std::size_t step = 4096) {
  Trickle source(text, step);
  return read_recording(source);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

template <typename Profile>
std::string written(const Profile& profile) {
  std::string text;
  cdp::JsonWriter json(text);
  write(json, profile);
  return text;
}

const CpuProfile cpu_profile{.frames = {{"(root)"}, {"f", "/app.js", 4, 2, 3}},
                             .nodes = {{0, 0}, {1, 0, {{5, 2}}}, {1, 1}},
                             .samples = {{1, 1125}, {1, 1250}, {2, 1500}},
                             .start_us = 1000,
                             .end_us = 2000};

const HeapProfile heap_profile{.frames = cpu_profile.frames,
                               .nodes = {{0, 0, 0}, {1, 0, 8}, {1, 1, 16}, {0, 0, 32}},
                               .samples = {{2, 16, 1}}};

TEST_CASE("a snapshot is read through its own meta, in any order and any pieces") {
  const std::string sorted = '{' + std::string(sections) + ",\r\n" + std::string(header) + "}\n";
  const auto snapshot =
      std::get<HeapSnapshot>(read(GENERATE_REF(snapshot_text(), sorted), GENERATE(1, 2, 7, 4096)));
  CHECK(snapshot.node_ids == std::vector<std::uint32_t>{1, 3, 5});
  CHECK(snapshot.node_types[1] == NodeType::Object);
  CHECK(snapshot.type_name(2) == "wasm object");
  CHECK(snapshot.size(1) == 5'000'000'000);
  CHECK(snapshot.name(1) == "a\"\n\u00e9\U0001F600");
  CHECK(snapshot.edge_name(1) == "\xED\xA0\x80 ]");
  CHECK(snapshot.edge_targets == std::vector<NodeIndex>{1, 2});
  CHECK(snapshot.locations.at(0).node == 1);
  REQUIRE(snapshot.calls.size() == 4);
  CHECK(snapshot.calls[snapshot.call_of(1)].line == 12);
  CHECK(snapshot.calls[snapshot.call_of(1)].parent == 1);
  CHECK(snapshot.calls[3].parent == 0);
}

TEST_CASE("a file that is cut off anywhere says so") {
  const std::string text = GENERATE(snapshot_text(), written(cpu_profile), written(heap_profile));
  for (std::size_t size = 1; size < text.size(); ++size) {
    REQUIRE_THROWS_WITH(read(text.substr(0, size)), Contains("cut off"));
  }
}

TEST_CASE("an inconsistent snapshot names the cause") {
  const auto [from, to, cause] = GENERATE(table<const char*, const char*, const char*>({
      {"\"node_count\":3", "\"node_count\":4000000000", "declares 4000000000 nodes, but 3"},
      {"\"edge_count\":2", "\"edge_count\":1", "declares 1 edges, but 2"},
      {"[1,0,1,0,1,", "[1,0,1,0,2,", "claim 3 edges"},
      {"[1,0,1,", "[1,0,9,", "type 9"},
      {"[1,0,1,0,", "[1,0,1,3,", "string 3"},
      {"[7,1,99", "[8,1,99", "offset 8"},
      {"[7,1,99", "[21,1,99", "offset 21"},
      {"14,0,2]", "14,0]", "inside a row"},
      {"[8,1,", "[8,2,", "function that is not there"},
      {"\"self_size\"", "\"size\"", "lacks \"self_size\""},
      {"\"samples\"", "\"edges\"", "twice"},
      {"5000000000", "1.5", "expected ']' at byte"},
      {"5000000000", "99999999999999999999999", "smaller number"},
  }));
  CHECK_THROWS_WITH(read(replaced(snapshot_text(), from, to)), Contains(cause));
}

TEST_CASE("a file of another kind is named as such") {
  CHECK_THROWS_WITH(read(" \n"), Contains("empty"));
  CHECK_THROWS_WITH(read("v8-version,11"), Contains("other than a JSON object"));
  CHECK_THROWS_WITH(read(R"({"name":"x"})"), Contains("not a heap snapshot or a profile"));
  CHECK_THROWS_WITH(read(R"({"traceEvents":[]})"), Contains("Chrome trace"));
  CHECK_THROWS_WITH(read(snapshot_text() + "{"), Contains("end of the file"));
}

TEST_CASE("profiles come back as they were written, bare or in their reply") {
  const std::string cpu = written(cpu_profile);
  const std::size_t step = GENERATE(1, 7, 4096);
  CHECK(written(std::get<CpuProfile>(read(cpu, step))) == cpu);
  CHECK(written(std::get<HeapProfile>(read(written(heap_profile), step))) == written(heap_profile));
  CHECK(written(std::get<CpuProfile>(read(R"({"id":1,"result":{"profile":)" + cpu + "}}"))) == cpu);
  CHECK(written(std::get<CpuProfile>(read(R"({"profile":)" + cpu + "}"))) == cpu);

  HeapProfile deep{.frames = cpu_profile.frames, .nodes = {{}}, .samples = {{2, 64, 1}}};
  for (std::uint32_t parent = 0; parent < 5000; ++parent) deep.nodes.push_back({1, parent, 64});
  CHECK(written(std::get<HeapProfile>(read(written(deep)))) == written(deep));
}

TEST_CASE("a profile may have numbers in any notation, and members that are unknown") {
  const auto [from, to] = GENERATE(table<const char*, const char*>({
      {"1000,", "1e3,"},
      {"1000,", "999.75 ,"},
      {R"("scriptId":"4")", R"("scriptId":4)"},
      {R"("hitCount")", R"("a":[{"id":"]}\\\"\\"}],"b":null,"hitCount")"},
      {R"("url")", R"("children":{},"\u0075rl")"},
  }));
  const std::string cpu = written(cpu_profile);
  CHECK(written(std::get<CpuProfile>(read(replaced(cpu, from, to), GENERATE(1, 4096)))) == cpu);
}

TEST_CASE("an inconsistent CPU profile names the cause") {
  const auto [from, to, cause] = GENERATE(table<const char*, const char*, const char*>({
      {"\"children\":[3]", "\"children\":[1]", "do not form a tree"},
      {"\"children\":[3]", "\"children\":[]", "not below its root"},
      {"\"samples\":[2", "\"samples\":[9", "no node 9"},
      {"\"samples\":[2,", "\"samples\":[", "differ in length"},
      {"\"id\":3", "\"id\":2", "two nodes have id 2"},
      {"\"id\":3", "\"id\":-3", "expected a number from 0"},
      {"\"id\":3", "\"id\":1e999", "expected a number from 0"},
      {"\"id\":3", "\"id\":null", "expected a number at byte"},
      {"\"callFrame\"", "\"frame\"", "\"callFrame\" is missing"},
      {"\"startTime\"", "\"head\":{},\"startTime\"", "two trees"},
      {"\"endTime\"", "\"end\"", "\"endTime\" is missing"},
  }));
  CHECK_THROWS_WITH(read(replaced(written(cpu_profile), from, to)), Contains(cause));
}

}  // namespace
}  // namespace porthole::formats
