// Text from a program, made safe to show in a terminal or a log.
#pragma once

#include <string>
#include <string_view>

namespace porthole::cdp {

/// Spells out control characters and invalid bytes as escapes, so the result is one inert line.
std::string printable(std::string_view wtf8);

}  // namespace porthole::cdp
