#include "formats/recording.h"

#include <optional>
#include <utility>

#include "cdp/json_writer.h"
#include "formats/heap_snapshot_reader.h"
#include "formats/json_fields.h"
#include "formats/profile_readers.h"

namespace porthole::formats {
namespace {

/// A top-level member that is kept as text until it is known what kind of file this is.
struct Member {
  std::string key;
  std::string text;
  std::uint64_t offset;
};

[[noreturn]] void wrong_kind(std::string_view what) {
  throw FormatError("it is " + std::string(what) + ", not a heap snapshot or a profile");
}

HeapSnapshotReader start_snapshot(JsonScanner& json, std::vector<Member>& earlier) {
  HeapSnapshotReader reader(parse_field(json.raw_value(), "snapshot").root());
  // V8 puts the header first, but a tool that sorts keys does not.
  for (Member& member : earlier) {
    const std::string text = std::move(member.text) + '}';
    MemorySource source(text);
    JsonScanner section(source, member.offset);
    reader.read_section(member.key, section);
    section.expect('}');
  }
  return reader;
}

Recording read_profile(std::vector<Member>& members) {
  std::string text;
  cdp::JsonWriter writer(text);
  writer.begin_object();
  for (Member& member : members) {
    writer.key(member.key);
    writer.raw(std::exchange(member.text, {}));
  }
  writer.end_object();
  const cdp::JsonDocument document = parse_field(text, "profile");

  // A script may well save the protocol's reply as it came.
  cdp::JsonValue json = document.root();
  for (const char* wrapper : {"result", "profile"}) json = json.find(wrapper).value_or(json);
  if (json.find("head")) return read_heap_profile(json);
  if (json.find("nodes") && json.find("startTime")) return read_cpu_profile(json);
  if (json.find("nodes") && json.find("edges")) throw FormatError("\"snapshot\" is missing");
  wrong_kind(json.find("traceEvents") ? "a Chrome trace" : "JSON of some other kind");
}

}  // namespace

Recording read_recording(ByteSource& source) {
  JsonScanner json(source);
  if (json.at_end()) throw FormatError("it is empty");
  if (json.peek() != '{') wrong_kind("something other than a JSON object");

  std::vector<Member> members;
  std::optional<HeapSnapshotReader> snapshot;
  for (bool has_member = json.enter('{', '}'); has_member; has_member = json.more('}')) {
    std::string key;
    json.append_string(key);
    json.expect(':');
    if (snapshot) {
      snapshot->read_section(key, json);
    } else if (key == "snapshot") {
      snapshot = start_snapshot(json, members);
    } else {
      json.peek();
      const std::uint64_t offset = json.offset();
      members.push_back({std::move(key), json.raw_value(), offset});
    }
  }
  if (!json.at_end()) json.fail("the end of the file");
  if (snapshot) return std::move(*snapshot).finish();
  return read_profile(members);
}

}  // namespace porthole::formats
