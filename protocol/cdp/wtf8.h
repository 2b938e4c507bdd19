// WTF-8, the text encoding used inside Porthole: UTF-8 that may also hold lone surrogates.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace porthole::cdp {

inline constexpr char32_t replacement_character = 0xFFFD;

constexpr bool is_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }
constexpr bool is_high_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDBFF; }
constexpr bool is_low_surrogate(char32_t c) { return c >= 0xDC00 && c <= 0xDFFF; }
constexpr char32_t join_surrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

struct Decoded {
  char32_t code_point = replacement_character;
  std::size_t length = 1;  // In bytes.
  bool valid = false;
};

/// Reads the first character of non-empty text. A byte that starts none gives the default value.
Decoded decode_first(std::string_view wtf8);

void append_code_point(std::string& out, char32_t code_point);
void append_latin1(std::string& out, std::string_view latin1);
void append_utf16(std::string& out, std::u16string_view utf16);

std::u16string to_utf16(std::string_view wtf8);

/// The longest prefix of at most `max_bytes` that does not end inside a character.
std::string_view whole_characters(std::string_view wtf8, std::size_t max_bytes);

}  // namespace porthole::cdp
