// Makes text from a heap, a file or a peer safe to show in a terminal.
#pragma once

#include <cstddef>
#include <string_view>

#include "cdp/printable.h"

namespace porthole::cli {

using cdp::printable;

/// How many columns printable text takes.
std::size_t display_width(std::string_view text);

}  // namespace porthole::cli
