// Cuts source text into tokens, on demand.
#pragma once

#include <optional>
#include <string>

#include "syntax/characters.h"
#include "syntax/names.h"
#include "syntax/token.h"

namespace demovm::syntax {

/// Keeps no state between tokens, so the parser looks ahead or goes back by naming a position.
class Lexer {
 public:
  Lexer(const Source& source, Names& names);

  /// The first token at or after `position`.
  Token scan(SourcePosition position);

  // Only the parser can tell that a "/" starts a pattern, or that a "}" resumes a template.
  Token scan_regexp(const Token& slash);
  Token scan_template_continuation(const Token& brace);

 private:
  enum class Literal { String, Template };

  /// Past the end of the text, this is the terminating zero.
  char16_t peek() const { return text_.data()[position_]; }
  bool at_end() const { return position_ == text_.size(); }
  bool skip(char16_t expected);
  bool skip(std::u16string_view expected);
  char32_t peek_code_point() const;

  void start_token(SourcePosition position);
  Token finish_token(TokenType type);
  [[noreturn]] void fail(const char16_t* message = u"Invalid or unexpected token") const;

  bool skip_trivia();
  void skip_line();
  bool skip_block_comment();

  TokenType scan_token();
  TokenType scan_punctuator();
  TokenType operator_or_assignment(TokenType operation);

  TokenType scan_word();
  void scan_unusual_word(SourcePosition first_letter);

  TokenType scan_number();
  double scan_decimal();
  void scan_digits(unsigned radix);

  TokenType scan_string(char16_t quote);
  TokenType scan_template();
  bool scan_escape(Literal literal);
  void scan_legacy_octal_escape(char16_t first);
  std::optional<char32_t> scan_unicode_escape();
  std::optional<char32_t> scan_hex(int digits);
  void append(char32_t code_point) { append_code_point(buffer_, code_point); }

  std::u16string_view text_;
  Names& names_;
  SourcePosition position_ = 0;
  Token token_;
  std::u16string buffer_;
  std::string digits_;
};

}  // namespace demovm::syntax
