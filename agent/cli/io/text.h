// Makes text from a heap, a file or a peer safe to show in a terminal.
#pragma once

#include <cstddef>
#include <string_view>

#include "cdp/printable.h"

namespace porthole::cli {

using cdp::printable;

/// Prints one printable line on standard error. If that fails, the command goes on.
void note(std::string_view line);

/// How many columns printable text takes.
std::size_t display_width(std::string_view text);

}  // namespace porthole::cli
