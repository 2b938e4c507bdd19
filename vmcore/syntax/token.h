// The tokens of the language.
#pragma once

#include <cstdint>

#include "syntax/source.h"

namespace demovm::syntax {

struct Name;

// clang-format off
enum class TokenType : uint8_t {
  End, Number, String, Template, RegExp, PrivateName,

  LeftBrace, RightBrace, LeftParen, RightParen, LeftBracket, RightBracket,
  Dot, Ellipsis, Semicolon, Comma, Colon, Question, QuestionDot, Arrow,
  Not, Tilde, Increment, Decrement, Assign,
  /// `+=` and its like. Token::operation says which.
  CompoundAssign,

  Coalesce, Or, And, BitOr, BitXor, BitAnd,
  Equal, NotEqual, StrictEqual, StrictNotEqual, Less, Greater, LessEqual, GreaterEqual,
  ShiftLeft, ShiftRight, ShiftRightUnsigned, Plus, Minus, Star, Slash, Percent, StarStar,

  // Any token from here on may name a property.
  Identifier,
  /// A reserved word spelt with an escape, which is neither that word nor an identifier.
  EscapedKeyword,
  Break, Case, Catch, Class, Const, Continue, Debugger, Default, Delete, Do, Else, Enum, Export,
  Extends, False, Finally, For, Function, If, Import, In, Instanceof, New, Null, Return, Super,
  Switch, This, Throw, True, Try, Typeof, Var, Void, While, With,
};
// clang-format on

struct Token {
  TokenType type = TokenType::End;
  TokenType operation = TokenType::End;
  bool follows_newline = false;
  bool has_escape = false;
  /// A number such as 017 or a string with "\17", which strict code may not have.
  bool is_legacy_octal = false;
  /// A part of a template that ends with "`" rather than "${".
  bool ends_template = false;
  SourceRange range;
  /// A word, a string's value or a pattern. Null for a part of a template with a bad escape.
  const Name* name = nullptr;
  /// A part of a template as written, or a pattern's flags.
  const Name* raw = nullptr;
  double number = 0;

  bool is_identifier_name() const { return type >= TokenType::Identifier; }
};

}  // namespace demovm::syntax
