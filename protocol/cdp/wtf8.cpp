// Converts between WTF-8 and the encodings in which VMs keep their strings.
#include "cdp/wtf8.h"

#include <array>
#include <bit>

namespace porthole::cdp {
namespace {

constexpr std::size_t max_character_bytes = 4;

bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

/// Returns the end of what it wrote.
inline char* encode(char* out, char32_t code_point) {
  if (code_point < 0x80) {
    *out++ = static_cast<char>(code_point);
    return out;
  }
  const int continuations = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  *out++ = static_cast<char>((0xFF80U >> continuations) | (code_point >> (6 * continuations)));
  for (int shift = 6 * (continuations - 1); shift >= 0; shift -= 6) {
    *out++ = static_cast<char>(0x80 | ((code_point >> shift) & 0x3F));
  }
  return out;
}

char* extend(std::string& out, std::size_t bytes) {
  out.resize(out.size() + bytes);
  return out.data() + out.size() - bytes;
}

}  // namespace

Decoded decode_first(std::string_view wtf8) {
  const auto lead = static_cast<unsigned char>(wtf8.front());
  if (lead < 0x80) return {lead, 1, true};

  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > max_character_bytes || length > wtf8.size()) return {};
  char32_t code_point = lead & (0x7FU >> length);
  for (const char byte : wtf8.substr(1, length - 1)) {
    if (!is_continuation(byte)) return {};
    code_point = (code_point << 6) | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 5> smallest_of_length = {0, 0, 0x80, 0x800, 0x10000};
  if (code_point < smallest_of_length[length] || code_point > 0x10FFFF) return {};
  return {code_point, length, true};
}

void append_code_point(std::string& out, char32_t code_point) {
  std::array<char, max_character_bytes> bytes{};
  out.append(bytes.data(), encode(bytes.data(), code_point) - bytes.data());
}

void append_latin1(std::string& out, std::string_view latin1) {
  char* end = extend(out, 2 * latin1.size());
  for (const char byte : latin1) end = encode(end, static_cast<unsigned char>(byte));
  out.resize(end - out.data());
}

void append_utf16(std::string& out, std::u16string_view utf16) {
  char* end = extend(out, 3 * utf16.size());
  for (std::size_t i = 0; i < utf16.size(); ++i) {
    char32_t code_point = utf16[i];
    if (is_high_surrogate(code_point) && i + 1 < utf16.size() && is_low_surrogate(utf16[i + 1])) {
      code_point = join_surrogates(code_point, utf16[++i]);
    }
    end = encode(end, code_point);
  }
  out.resize(end - out.data());
}

std::u16string to_utf16(std::string_view wtf8) {
  std::u16string utf16;
  utf16.reserve(wtf8.size());
  while (!wtf8.empty()) {
    const Decoded first = decode_first(wtf8);
    if (first.code_point < 0x10000) {
      utf16 += static_cast<char16_t>(first.code_point);
    } else {
      utf16 += static_cast<char16_t>(0xD800 + ((first.code_point - 0x10000) >> 10));
      utf16 += static_cast<char16_t>(0xDC00 + (first.code_point & 0x3FF));
    }
    wtf8.remove_prefix(first.length);
  }
  return utf16;
}

std::string_view whole_characters(std::string_view wtf8, std::size_t max_bytes) {
  if (wtf8.size() <= max_bytes) return wtf8;
  for (std::size_t back = 0; back < max_character_bytes && back <= max_bytes; ++back) {
    if (!is_continuation(wtf8[max_bytes - back])) return wtf8.substr(0, max_bytes - back);
  }
  return wtf8.substr(0, max_bytes);
}

}  // namespace porthole::cdp
