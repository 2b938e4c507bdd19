#include "cdp/printable.h"

#include <array>
#include <cstdio>

#include "cdp/wtf8.h"

namespace porthole::cdp {
namespace {

/// Whether a terminal would act on the character, or reorder the text around it.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0x61c || code == 0x200e ||
         code == 0x200f || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

void append_escape(std::string& out, const char* format, unsigned code) {
  std::array<char, sizeof "\\uffff"> escape;
  out.append(escape.data(), std::snprintf(escape.data(), escape.size(), format, code));
}

}  // namespace

std::string printable(std::string_view wtf8) {
  std::string result;
  while (!wtf8.empty()) {
    const auto [code, size, is_valid] = decode_first(wtf8);
    if (!is_valid) {
      append_escape(result, "\\x%02x", static_cast<unsigned char>(wtf8.front()));
    } else if (code == '\n') {
      result += "\\n";
    } else if (is_control(code) || is_surrogate(code)) {
      append_escape(result, "\\u%04x", code);
    } else {
      result += wtf8.substr(0, size);
    }
    wtf8.remove_prefix(size);
  }
  return result;
}

}  // namespace porthole::cdp
