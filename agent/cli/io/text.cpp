#include "cli/io/text.h"

#include <fmt/format.h>

#include <cstdio>

namespace porthole::cli {

void note(std::string_view line) { std::fputs((printable(line) + '\n').c_str(), stderr); }

std::size_t display_width(std::string_view text) {
  // fmt knows which characters are wide, but says so only through the padding that it adds.
  const std::size_t field = text.size();
  const std::size_t padding = fmt::formatted_size("{:{}}", text, field) - text.size();
  return field - padding;
}

}  // namespace porthole::cli
