// Scans white space, comments, punctuators and words.
#include "syntax/lexer.h"

#include "syntax/syntax_error.h"

namespace demovm::syntax {

using enum TokenType;

Lexer::Lexer(const Source& source, Names& names) : text_(source.text()), names_(names) {}

Token Lexer::scan(SourcePosition position) {
  position_ = position;
  const bool follows_newline = skip_trivia();
  start_token(position_);
  token_.follows_newline = follows_newline;
  return finish_token(scan_token());
}

bool Lexer::skip(char16_t expected) {
  if (peek() != expected) return false;
  ++position_;
  return true;
}

bool Lexer::skip(std::u16string_view expected) {
  if (!text_.substr(position_).starts_with(expected)) return false;
  position_ += expected.size();
  return true;
}

char32_t Lexer::peek_code_point() const {
  return is_lead_surrogate(peek()) ? first_code_point(peek(), text_.data()[position_ + 1]) : peek();
}

void Lexer::start_token(SourcePosition position) {
  position_ = position;
  token_ = {.range = {position, position}};
}

Token Lexer::finish_token(TokenType type) {
  token_.type = type;
  token_.range.end = position_;
  return token_;
}

void Lexer::fail(const char16_t* message) const {
  throw SyntaxError{message, {token_.range.start, position_}};
}

/// Returns whether a line ended on the way.
bool Lexer::skip_trivia() {
  const bool at_start = position_ == 0;
  if (at_start && skip(u"#!")) skip_line();
  bool saw_newline = false;
  for (;;) {
    const char16_t c = peek();
    if (is_white_space(c)) {
      ++position_;
    } else if (is_line_terminator(c)) {
      ++position_;
      saw_newline = true;
    } else if (c == '/' && skip(u"/*")) {
      saw_newline |= skip_block_comment();
    } else if ((c == '/' && skip(u"//")) || (c == '<' && skip(u"<!--")) ||
               (c == '-' && (saw_newline || at_start) && skip(u"-->"))) {
      skip_line();
    } else {
      return saw_newline;
    }
  }
}

void Lexer::skip_line() {
  while (!at_end() && !is_line_terminator(peek())) ++position_;
}

bool Lexer::skip_block_comment() {
  token_.range.start = position_ - 2;
  bool saw_newline = false;
  while (peek() != '*' || !skip(u"*/")) {
    if (at_end()) fail(u"Unterminated comment");
    saw_newline |= is_line_terminator(text_[position_++]);
  }
  return saw_newline;
}

TokenType Lexer::scan_token() {
  if (at_end()) return End;
  const char16_t c = peek();
  if (is_digit(c) || (c == '.' && is_digit(text_.data()[position_ + 1]))) return scan_number();
  if (is_ascii_identifier_part(c) || c == '\\' || c == '#' || c >= 0x80) return scan_word();
  if (skip('"') || skip('\'')) return scan_string(c);
  if (skip('`')) return scan_template();
  return scan_punctuator();
}

TokenType Lexer::scan_punctuator() {
  switch (text_[position_++]) {
    case '{': return LeftBrace;
    case '}': return RightBrace;
    case '(': return LeftParen;
    case ')': return RightParen;
    case '[': return LeftBracket;
    case ']': return RightBracket;
    case ';': return Semicolon;
    case ',': return Comma;
    case ':': return Colon;
    case '~': return Tilde;
    case '.': return skip(u"..") ? Ellipsis : Dot;
    case '+': return skip('+') ? Increment : operator_or_assignment(Plus);
    case '-': return skip('-') ? Decrement : operator_or_assignment(Minus);
    case '*': return operator_or_assignment(skip('*') ? StarStar : Star);
    case '/': return operator_or_assignment(Slash);
    case '%': return operator_or_assignment(Percent);
    case '^': return operator_or_assignment(BitXor);
    case '&': return operator_or_assignment(skip('&') ? And : BitAnd);
    case '|': return operator_or_assignment(skip('|') ? Or : BitOr);
    case '=':
      if (skip('=')) return skip('=') ? StrictEqual : Equal;
      return skip('>') ? Arrow : Assign;
    case '!':
      if (skip('=')) return skip('=') ? StrictNotEqual : NotEqual;
      return Not;
    case '<':
      if (skip('<')) return operator_or_assignment(ShiftLeft);
      return skip('=') ? LessEqual : Less;
    case '>':
      if (skip('>')) return operator_or_assignment(skip('>') ? ShiftRightUnsigned : ShiftRight);
      return skip('=') ? GreaterEqual : Greater;
    case '?':
      if (skip('?')) return operator_or_assignment(Coalesce);
      // In `a?.5:1` the dot belongs to the number.
      if (peek() == '.' && is_digit(text_.data()[position_ + 1])) return Question;
      return skip('.') ? QuestionDot : Question;
    default: fail();
  }
}

TokenType Lexer::operator_or_assignment(TokenType operation) {
  token_.operation = operation;
  return skip('=') ? CompoundAssign : operation;
}

TokenType Lexer::scan_word() {
  const SourcePosition start = position_;
  const bool is_private = skip('#');
  const SourcePosition first_letter = position_;
  if (is_digit(peek())) fail();
  while (is_ascii_identifier_part(peek())) ++position_;

  std::u16string_view word = text_.substr(start, position_ - start);
  if (peek() == '\\' || peek() >= 0x80) {
    buffer_ = word;
    scan_unusual_word(first_letter);
    word = buffer_;
  }
  if (position_ == first_letter) fail();

  token_.name = names_.intern(word);
  if (is_private) return PrivateName;
  const TokenType type = token_.name->token;
  return type != Identifier && token_.has_escape ? EscapedKeyword : type;
}

/// Adds the rest of a word that has escapes or letters beyond ASCII to the buffer.
void Lexer::scan_unusual_word(SourcePosition first_letter) {
  for (;;) {
    const bool is_first = position_ == first_letter;
    const auto fits = [&](char32_t c) {
      return is_first ? is_identifier_start(c) : is_identifier_part(c);
    };
    if (skip('\\')) {
      const std::optional<char32_t> escaped = skip('u') ? scan_unicode_escape() : std::nullopt;
      if (!escaped || !fits(*escaped)) fail(u"Invalid Unicode escape sequence");
      token_.has_escape = true;
      append(*escaped);
    } else if (const char32_t c = peek_code_point(); fits(c)) {
      position_ += c > 0xFFFF ? 2 : 1;
      append(c);
    } else {
      return;
    }
  }
}

}  // namespace demovm::syntax
