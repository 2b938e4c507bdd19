#include "formats/json_scanner.h"

#include <charconv>
#include <cmath>
#include <cstring>

#include "cdp/wtf8.h"

namespace porthole::formats {
namespace {

constexpr std::size_t buffer_size = 64 * 1024;
constexpr std::ptrdiff_t max_digits = 18;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_in_number(char c) {
  return is_digit(c) || c == '-' || c == '+' || c == '.' || c == 'e' || c == 'E';
}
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

std::string_view JsonScanner::key(std::string& storage) {
  read_string(storage);
  expect(':');
  return storage;
}

std::int64_t JsonScanner::number(std::int64_t min, std::int64_t max) {
  char text[64];
  char* end = text;
  for (peek(); is_in_number(peek_byte()) && end != std::end(text);) *end++ = *next_++;
  std::int64_t whole = 0;
  if (const auto [rest, error] = std::from_chars(text, end, whole);
      error == std::errc() && rest == end && min <= whole && whole <= max) {
    return whole;
  }
  double value = 0;
  const auto [rest, error] = std::from_chars(text, end, value);
  if (error == std::errc::invalid_argument || rest != end) fail("a number");
  value = std::round(value);
  if (error != std::errc() || value < static_cast<double>(min) ||
      value > static_cast<double>(max)) {
    fail("a number from " + std::to_string(min) + " to " + std::to_string(max));
  }
  return static_cast<std::int64_t>(value);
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

void JsonScanner::append_escapes(std::string& out) {
  std::u16string units;  // Taken together, so that surrogates find their partners.
  while (peek_byte() == '\\') {
    ++next_;
    const char16_t unit = take_escape();
    if (unit < 0x80 && units.empty()) {
      out += static_cast<char>(unit);
    } else {
      units += unit;
    }
  }
  if (!units.empty()) cdp::append_utf16(out, units);
}

void JsonScanner::append_string(std::string& out) {
  expect('"');
  for (char c = peek_byte(); c != '"'; c = peek_byte()) {
    if (c == '\\') {
      append_escapes(out);
    } else {
      const std::size_t size = std::strcspn(next_, "\"\\");
      if (size == 0) fail("text, not a zero byte,");
      out.append(next_, size);
      next_ += size;
    }
  }
  ++next_;
}

void JsonScanner::skip_value(std::string* copy, std::size_t depth) {
  const auto is_end = [](char c) { return c == ',' || c == '}' || c == ']'; };
  if (is_end(peek()) && depth == 0) fail("a value");
  bool is_in_string = false;
  bool is_escaped = false;
  do {
    peek_byte();
    const char* at = next_;
    for (; at != end_; ++at) {
      const char c = *at;
      if (is_in_string) {
        is_in_string = c != '"' || is_escaped;
        is_escaped = c == '\\' && !is_escaped;
      } else if (c == '"') {
        is_in_string = true;
      } else if (c == '{' || c == '[') {
        ++depth;
      } else if (depth == 0 && is_end(c)) {
        break;
      } else if (c == '}' || c == ']') {
        --depth;
      }
    }
    if (copy != nullptr) copy->append(next_, at - next_);
    next_ = at;
  } while (next_ == end_);
}

}  // namespace porthole::formats
