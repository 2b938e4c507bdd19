// The syntax of regular expressions, with the web's leniencies when the `u` flag is off.
#pragma once

#include <optional>
#include <string_view>

#include "regexp/pattern.h"

namespace demovm::regexp {

// Both throw PatternError.
Flags parse_flags(std::u16string_view text);
Pattern parse_pattern(std::u16string_view source, Flags flags);

// The message for an error in /source/flags.
std::u16string describe_error(const PatternError& error, std::u16string_view source,
                              std::u16string_view flags);
// That message, if the expression is malformed.
std::optional<std::u16string> check(std::u16string_view source, std::u16string_view flags);

}  // namespace demovm::regexp
