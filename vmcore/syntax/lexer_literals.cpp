// Scans numbers, strings, templates and regular expressions.
#include <algorithm>
#include <cstdlib>

#include "syntax/lexer.h"

namespace demovm::syntax {
namespace {

unsigned radix_of_prefix(char16_t letter) {
  switch (letter | 0x20) {
    case 'b': return 2;
    case 'o': return 8;
    case 'x': return 16;
    default: return 10;
  }
}

double integer_value(const std::string& digits, unsigned radix) {
  long double value = 0;
  for (const char digit : digits) value = value * radix + digit_value(digit);
  return static_cast<double>(value);
}

}  // namespace

TokenType Lexer::scan_number() {
  digits_.clear();
  const char16_t second = text_.data()[position_ + 1];
  if (const unsigned radix = radix_of_prefix(second); peek() == '0' && radix != 10) {
    position_ += 2;
    scan_digits(radix);
    if (digits_.empty()) fail();
    token_.number = integer_value(digits_, radix);
  } else if (peek() == '0' && (is_digit(second) || second == '_')) {
    token_.is_legacy_octal = true;
    while (is_digit(peek())) digits_ += static_cast<char>(text_[position_++]);
    const bool is_octal = std::ranges::all_of(digits_, [](char digit) { return digit < '8'; });
    token_.number = is_octal ? integer_value(digits_, 8) : scan_decimal();
  } else {
    scan_digits(10);
    token_.number = scan_decimal();
  }
  if (skip('n')) fail(u"BigInt is not supported");
  if (is_digit(peek()) || peek() == '\\' || is_identifier_start(peek_code_point())) fail();
  return TokenType::Number;
}

/// Scans the fraction and the exponent that may follow the digits already read.
double Lexer::scan_decimal() {
  if (skip('.')) {
    digits_ += '.';
    scan_digits(10);
  }
  if (skip('e') || skip('E')) {
    digits_ += 'e';
    if (peek() == '+' || peek() == '-') digits_ += static_cast<char>(text_[position_++]);
    if (!is_digit(peek())) fail();
    scan_digits(10);
  }
  return std::strtod(digits_.c_str(), nullptr);
}

void Lexer::scan_digits(unsigned radix) {
  while (digit_value(peek()) < radix) {
    digits_ += static_cast<char>(text_[position_++]);
    if (skip('_') && digit_value(peek()) >= radix) {
      fail(u"Numeric separators are only allowed between two digits");
    }
  }
}

TokenType Lexer::scan_string(char16_t quote) {
  buffer_.clear();
  while (!skip(quote)) {
    if (at_end() || peek() == '\n' || peek() == '\r') fail();
    if (!skip('\\')) {
      buffer_ += text_[position_++];
    } else if (!scan_escape(Literal::String)) {
      fail(u"Invalid escape sequence");
    }
  }
  token_.name = names_.intern(buffer_);
  return TokenType::String;
}

Token Lexer::scan_template_continuation(const Token& brace) {
  start_token(brace.range.start);
  ++position_;
  return finish_token(scan_template());
}

TokenType Lexer::scan_template() {
  buffer_.clear();
  const SourcePosition start = position_;
  bool is_well_formed = true;
  while (peek() != '`' && !text_.substr(position_).starts_with(u"${")) {
    if (at_end()) fail(u"Unterminated template literal");
    if (skip('\\')) {
      is_well_formed &= scan_escape(Literal::Template);
    } else if (skip('\r')) {
      skip('\n');
      buffer_ += '\n';
    } else {
      buffer_ += text_[position_++];
    }
  }
  if (is_well_formed) token_.name = names_.intern(buffer_);

  buffer_.clear();
  for (SourcePosition i = start; i < position_; ++i) {
    if (text_[i] != '\r') {
      buffer_ += text_[i];
    } else if (text_[i + 1] != '\n') {
      buffer_ += '\n';
    }
  }
  token_.raw = names_.intern(buffer_);
  token_.ends_template = skip('`');
  if (!token_.ends_template) skip(u"${");
  return TokenType::Template;
}

/// Adds the meaning of what follows a backslash to the buffer. Returns false if it has none.
bool Lexer::scan_escape(Literal literal) {
  constexpr std::u16string_view letters = u"bfnrtv";
  constexpr std::u16string_view controls = u"\b\f\n\r\t\v";
  if (at_end()) return false;
  token_.has_escape = true;
  const char16_t c = text_[position_++];
  if (const size_t index = letters.find(c); index != letters.npos) {
    buffer_ += controls[index];
  } else if (c == 'x' || c == 'u') {
    const std::optional<char32_t> code_point = c == 'x' ? scan_hex(2) : scan_unicode_escape();
    if (!code_point) return false;
    append(*code_point);
  } else if (c == '0' && !is_digit(peek())) {
    buffer_ += u'\0';
  } else if (is_digit(c)) {
    if (literal == Literal::Template) return false;
    scan_legacy_octal_escape(c);
  } else if (c == '\r') {
    skip('\n');
  } else if (!is_line_terminator(c)) {
    buffer_ += c;
  }
  return true;
}

void Lexer::scan_legacy_octal_escape(char16_t first) {
  token_.is_legacy_octal = true;
  if (first >= '8') return append(first);
  char32_t value = digit_value(first);
  for (int more = first <= '3' ? 2 : 1; more > 0 && digit_value(peek()) < 8; --more) {
    value = value * 8 + digit_value(text_[position_++]);
  }
  append(value);
}

std::optional<char32_t> Lexer::scan_unicode_escape() {
  if (!skip('{')) return scan_hex(4);
  std::optional<char32_t> value = scan_hex(1);
  while (value && !skip('}')) {
    const std::optional<char32_t> digit = scan_hex(1);
    if (!digit || *value * 16 > 0x10FFFF) return std::nullopt;
    value = *value * 16 + *digit;
  }
  return value;
}

std::optional<char32_t> Lexer::scan_hex(int digits) {
  char32_t value = 0;
  for (; digits > 0; --digits) {
    if (digit_value(peek()) >= 16) return std::nullopt;
    value = value * 16 + digit_value(text_[position_++]);
  }
  return value;
}

Token Lexer::scan_regexp(const Token& slash) {
  start_token(slash.range.start);
  const SourcePosition start = ++position_;
  for (bool in_class = false; in_class || peek() != '/'; ++position_) {
    const bool is_escaped = skip('\\');
    if (at_end() || is_line_terminator(peek())) fail(u"Invalid regular expression: missing /");
    if (!is_escaped && (peek() == '[' || peek() == ']')) in_class = peek() == '[';
  }
  token_.name = names_.intern(text_.substr(start, position_ - start));

  const SourcePosition flags = ++position_;
  while (is_identifier_part(peek())) ++position_;
  token_.raw = names_.intern(text_.substr(flags, position_ - flags));
  return finish_token(TokenType::RegExp);
}

}  // namespace demovm::syntax
