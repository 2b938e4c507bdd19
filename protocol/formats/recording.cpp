#include "formats/recording.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "formats/heap_snapshot_reader.h"
#include "formats/json_fields.h"
#include "formats/profile_reader.h"

namespace porthole::formats {
namespace {

[[noreturn]] void wrong_kind(std::string_view what) {
  throw FormatError("it is " + std::string(what) + ", not a heap snapshot or a profile");
}

/// Hands each member to the reader of the kind of file that it belongs to.
class RecordingReader {
 public:
  explicit RecordingReader(JsonScanner& json) : json_(json) {}

  void read_member(std::string_view key) {
    // A script may well save the protocol's reply as it came.
    if (key == "result" && json_.peek() == '{') {
      json_.for_each_member([&](std::string_view inner) { read_in_result(inner); });
    } else {
      read_in_result(key);
    }
  }

  Recording finish() && {
    if (snapshot_) return std::move(*snapshot_).finish();
    if (profile_.is_heap_profile()) return std::move(profile_).finish_heap_profile();
    if (profile_.is_cpu_profile()) return std::move(profile_).finish_cpu_profile();
    if (has_kept("nodes") && has_kept("edges")) throw FormatError("\"snapshot\" is missing");
    wrong_kind("JSON of some other kind");
  }

 private:
  /// V8 puts a snapshot's header first, but a tool that sorts keys does not.
  struct KeptMember {
    std::string key;
    std::string text;
    std::uint64_t offset;
  };

  void read_in_result(std::string_view key) {
    if (key == "profile" && json_.peek() == '{') {
      json_.for_each_member([&](std::string_view inner) { read_section(inner); });
    } else {
      read_section(key);
    }
  }

  void read_section(std::string_view key) {
    if (snapshot_) return snapshot_->read_section(key, json_);
    if (key == "snapshot") return start_snapshot();
    if (key == "traceEvents") wrong_kind("a Chrome trace");
    if (profile_.read_member(key, json_)) return;

    const bool is_entered = key == "nodes" && json_.accept('[');
    if (json_.peek() == '{' && is_entered) return profile_.read_cpu_nodes(json_);
    KeptMember member{std::string(key), is_entered ? "[" : "", json_.offset()};
    member.offset -= member.text.size();
    json_.skip_value(&member.text, is_entered ? 1 : 0);
    kept_.push_back(std::move(member));
  }

  void start_snapshot() {
    std::string header;
    json_.skip_value(&header);
    HeapSnapshotReader& reader = snapshot_.emplace(parse_field(header, "snapshot").root());
    for (KeptMember& member : kept_) {
      const std::string text = std::move(member.text) + '}';
      MemorySource source(text);
      JsonScanner section(source, member.offset);
      reader.read_section(member.key, section);
      section.expect('}');
    }
  }

  bool has_kept(std::string_view key) const {
    return std::ranges::count(kept_, key, &KeptMember::key) > 0;
  }

  JsonScanner& json_;
  std::optional<HeapSnapshotReader> snapshot_;
  ProfileReader profile_;
  std::vector<KeptMember> kept_;
};

}  // namespace

Recording read_recording(ByteSource& source) {
  JsonScanner json(source);
  if (json.at_end()) throw FormatError("it is empty");
  if (json.peek() != '{') wrong_kind("something other than a JSON object");

  RecordingReader reader(json);
  json.for_each_member([&](std::string_view key) { reader.read_member(key); });
  if (!json.at_end()) json.fail("the end of the file");
  return std::move(reader).finish();
}

}  // namespace porthole::formats
