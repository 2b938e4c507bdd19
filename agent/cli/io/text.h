// Makes text from a heap, a file or a peer safe to show in a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace porthole::cli {

/// `text` with control characters, direction overrides and invalid UTF-8 written as escapes.
std::string printable(std::string_view text);

/// How many columns printable text takes.
std::size_t display_width(std::string_view text);

}  // namespace porthole::cli
