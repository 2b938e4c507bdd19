#include "cli/io/text.h"

#include <fmt/format.h>

#include "cdp/wtf8.h"

namespace porthole::cli {
namespace {

/// Whether a terminal would act on the character, or reorder the text around it.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e ||
         code == 0x200f || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, size, is_valid] = cdp::decode_first(text);
    if (!is_valid) {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (code == '\n') {
      result += "\\n";
    } else if (is_control(code) || cdp::is_surrogate(code)) {
      result += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      result += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return result;
}

std::size_t display_width(std::string_view text) {
  // fmt knows which characters are wide, but says so only through the padding that it adds.
  const std::size_t field = text.size();
  const std::size_t padding = fmt::formatted_size("{:{}}", text, field) - text.size();
  return field - padding;
}

}  // namespace porthole::cli
