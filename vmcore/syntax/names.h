// Interns a script's identifiers and strings, so that they compare by address.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>

#include "syntax/arena.h"
#include "syntax/token.h"

namespace demovm::syntax {

struct Name {
  std::u16string_view text;
  /// Names are numbered from 0, without gaps.
  uint32_t id = 0;
  TokenType token = TokenType::Identifier;
  bool is_reserved_in_strict_code = false;

  std::u16string string() const { return std::u16string(text); }
  std::u16string quoted() const { return u'\'' + string() + u'\''; }
};

class Names {
  // These come first because the members below are interned as they are initialised.
  Arena arena_;
  std::unordered_map<std::u16string_view, Name> table_;

 public:
  Names();

  const Name* intern(std::u16string_view text) { return &find_or_add(text); }
  size_t size() const { return table_.size(); }

  const Name* const empty = intern(u"");
  const Name* const arguments = intern(u"arguments");
  const Name* const async = intern(u"async");
  const Name* const await = intern(u"await");
  const Name* const constructor = intern(u"constructor");
  const Name* const eval = intern(u"eval");
  const Name* const get = intern(u"get");
  const Name* const length = intern(u"length");
  const Name* const let = intern(u"let");
  const Name* const of = intern(u"of");
  const Name* const proto = intern(u"__proto__");
  const Name* const prototype = intern(u"prototype");
  const Name* const set = intern(u"set");
  const Name* const static_word = intern(u"static");
  const Name* const target = intern(u"target");
  const Name* const undefined = intern(u"undefined");
  const Name* const yield = intern(u"yield");

  // Variables that every function has, under names that no script can declare.
  const Name* const receiver = intern(u"this");
  const Name* const new_target = intern(u"new.target");
  const Name* const callee = intern(u"(function)");

 private:
  Name& find_or_add(std::u16string_view text);
};

}  // namespace demovm::syntax
