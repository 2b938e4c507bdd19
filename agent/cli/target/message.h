// What the command needs of a reply or an event.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace porthole::cli {

/// A snapshot's chunks add up to gigabytes, and a profile is one message, so no tree is built.
struct Message {
  /// Throws std::runtime_error.
  static Message parse(std::string_view text);

  std::optional<std::int64_t> id;
  std::optional<std::string> error;
  std::string_view result;   // JSON, within the text that was parsed.
  std::string_view profile;  // Likewise: that member of the result.

  std::string event;
  std::string chunk;
  std::int64_t done = 0;
  std::int64_t total = 0;
};

}  // namespace porthole::cli
