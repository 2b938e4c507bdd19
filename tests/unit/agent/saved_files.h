// Reads back what an agent has sent or saved, with the checks of the file readers.
#pragma once

#include "agent/test_client.h"
#include "formats/recording.h"
#include "temporary_folder.h"

namespace porthole::test {

inline formats::Recording parse_recording(const std::string& text) {
  formats::MemorySource source(text);
  return formats::read_recording(source);
}

/// The snapshot whose chunks are among a client's events.
inline formats::HeapSnapshot read_snapshot(const std::deque<std::string>& events) {
  std::string text;
  for (const std::string& event : events) {
    if (at(event, "method").ends_with("Chunk")) text += at(event, "params.chunk");
  }
  return std::get<formats::HeapSnapshot>(parse_recording(text));
}

inline std::uint32_t id_of(std::string_view name, const formats::HeapSnapshot& snapshot) {
  for (formats::NodeIndex node = 0; node < snapshot.node_count(); ++node) {
    if (snapshot.name(node) == name) return snapshot.node_ids[node];
  }
  FAIL("The snapshot has no " << name);
  return 0;
}

}  // namespace porthole::test
