// The classes of character that the lexical grammar distinguishes.
#pragma once

#include <string>

namespace demovm::syntax {

constexpr bool is_line_terminator(char32_t c) {
  return c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029;
}

constexpr bool is_white_space(char32_t c) {
  if (c < 0x80) return c == ' ' || c == '\t' || c == '\v' || c == '\f';
  return c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x202F || c == 0x205F ||
         c == 0x3000 || c == 0xFEFF;
}

constexpr bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char32_t c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_lead_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDBFF; }
constexpr bool is_trail_surrogate(char32_t c) { return c >= 0xDC00 && c <= 0xDFFF; }
constexpr bool is_surrogate(char32_t c) { return is_lead_surrogate(c) || is_trail_surrogate(c); }

/// The code point that starts with `unit`: a surrogate pair as one, and any other unit as it is.
constexpr char32_t first_code_point(char32_t unit, char32_t next) {
  if (!is_lead_surrogate(unit) || !is_trail_surrogate(next)) return unit;
  return 0x10000 + ((unit - 0xD800) << 10) + (next - 0xDC00);
}

constexpr bool is_ascii_identifier_part(char32_t c) {
  return is_ascii_letter(c) || is_digit(c) || c == '$' || c == '_';
}

/// The value of `c` as a digit in any radix up to 36, and 36 if it is none.
constexpr unsigned digit_value(char32_t c) {
  if (is_digit(c)) return c - '0';
  return is_ascii_letter(c) ? (c | 0x20) - 'a' + 10 : 36;
}

inline void append_code_point(std::u16string& text, char32_t code_point) {
  if (code_point > 0xFFFF) {
    text += static_cast<char16_t>(0xD800 + ((code_point - 0x10000) >> 10));
    code_point = 0xDC00 + (code_point & 0x3FF);
  }
  text += static_cast<char16_t>(code_point);
}

bool is_identifier_start(char32_t c);
bool is_identifier_part(char32_t c);

}  // namespace demovm::syntax
