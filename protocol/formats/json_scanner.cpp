#include "formats/json_scanner.h"

#include <charconv>
#include <cstring>

#include "cdp/wtf8.h"

namespace porthole::formats {
namespace {

constexpr std::size_t buffer_size = 64 * 1024;
constexpr std::ptrdiff_t max_digits = 18;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

}  // namespace

JsonScanner::JsonScanner(ByteSource& source, std::uint64_t offset)
    : source_(source),
      buffer_(buffer_size + 1),
      next_(buffer_.data()),
      end_(next_),
      buffer_offset_(offset) {}

bool JsonScanner::refill() {
  buffer_offset_ = offset();
  const std::size_t size = source_.read({buffer_.data(), buffer_size});
  buffer_[size] = '\0';
  next_ = buffer_.data();
  end_ = next_ + size;
  return size > 0;
}

char JsonScanner::peek_byte() {
  if (next_ == end_ && !refill()) {
    throw FormatError("it is cut off after " + std::to_string(offset()) + " bytes");
  }
  return *next_;
}

char JsonScanner::take_byte() {
  peek_byte();
  return *next_++;
}

bool JsonScanner::at_end() {
  while (true) {
    while (is_space(*next_)) ++next_;
    if (next_ != end_) return false;
    if (!refill()) return true;
  }
}

char JsonScanner::peek_after_space() {
  at_end();
  return peek_byte();
}

void JsonScanner::expect(char token) {
  if (!accept(token)) fail(std::string{'\'', token, '\''});
}

void JsonScanner::fail(std::string_view expected) const {
  throw FormatError("expected " + std::string(expected) + " at byte " + std::to_string(offset()));
}

std::uint64_t JsonScanner::integer() {
  const bool is_negative = accept('-');
  if (!is_digit(peek_byte())) fail("a whole number");
  std::uint64_t value = 0;
  for (int digits = 0; is_digit(peek_byte()); ++digits) {
    if (digits == max_digits) fail("a smaller number");
    value = value * 10 + (*next_++ - '0');
  }
  return is_negative ? static_cast<std::uint32_t>(-value) : value;
}

JsonScanner::Batch JsonScanner::integers(std::span<std::uint64_t> out) {
  for (std::size_t count = 0; count < out.size();) {
    // The usual case: digits and a comma, all in the buffer.
    const char* digit = next_;
    std::uint64_t value = 0;
    for (; is_digit(*digit); ++digit) value = value * 10 + (*digit - '0');
    const bool is_plain = digit != next_ && digit - next_ <= max_digits;
    if (*digit == '\n') ++digit;  // V8 ends each row so.
    if (is_plain && *digit == ',') {
      out[count++] = value;
      next_ = digit + 1;
    } else {
      out[count++] = integer();
      if (!more(']')) return {count, true};
    }
  }
  return {out.size(), false};
}

char16_t JsonScanner::take_escape() {
  constexpr std::string_view letters = "\"\\/bfnrt";
  constexpr std::string_view meanings = "\"\\/\b\f\n\r\t";
  const char letter = take_byte();
  if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
    return meanings[index];
  }
  if (letter != 'u') fail("an escape sequence");
  char digits[4];
  for (char& digit : digits) digit = take_byte();
  std::uint16_t unit = 0;
  if (std::from_chars(digits, std::end(digits), unit, 16).ptr != std::end(digits)) {
    fail("four hexadecimal digits");
  }
  return unit;
}

void JsonScanner::append_string(std::string& out) {
  expect('"');
  while (true) {
    const char c = peek_byte();
    if (c == '"') break;
    if (c == '\\') {
      std::u16string units;  // Taken together, so that surrogates find their partners.
      while (peek_byte() == '\\') {
        ++next_;
        units += take_escape();
      }
      cdp::append_utf16(out, units);
    } else {
      const std::size_t size = std::strcspn(next_, "\"\\");
      if (size == 0) fail("text, not a zero byte,");
      out.append(next_, size);
      next_ += size;
    }
  }
  ++next_;
}

std::string JsonScanner::raw_value() {
  std::string text;
  std::size_t depth = 0;
  bool is_in_string = false;
  for (char c = peek(); is_in_string || depth > 0 || (c != ',' && c != '}' && c != ']');
       c = peek_byte()) {
    text += take_byte();
    if (c == '"') {
      is_in_string = !is_in_string;
    } else if (is_in_string) {
      if (c == '\\') text += take_byte();
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if (c == '}' || c == ']') {
      --depth;
    }
  }
  if (text.empty()) fail("a value");
  return text;
}

}  // namespace porthole::formats
