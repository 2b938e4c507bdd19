#include "regexp/scanner.h"

#include <unictype.h>

#include <algorithm>

#include "regexp/pcre.h"
#include "syntax/characters.h"

namespace demovm::regexp {
namespace {

using syntax::digit_value;
using syntax::first_code_point;
using syntax::is_lead_surrogate;
using syntax::is_trail_surrogate;

CharSet white_space() {
  return {{'\t', '\r'},     {' '},    {0xA0},   {0x1680}, {0x2000, 0x200A},
          {0x2028, 0x2029}, {0x202F}, {0x205F}, {0x3000}, {0xFEFF}};
}

// Within a class, only such a member can be an end of a range.
std::optional<char32_t> sole_character(const Node& member) {
  const auto& ranges = member.set.ranges();
  if (ranges.size() != 1 || ranges[0].first != ranges[0].last) return std::nullopt;
  return ranges[0].first;
}

// PCRE2 knows general categories by their short names only.
std::optional<std::string> category_name(const std::string& name) {
  if (name == "LC" || name == "Cased_Letter") return "L&";
  const std::string known = name == "digit"            ? "Nd"
                            : name == "cntrl"          ? "Cc"
                            : name == "punct"          ? "P"
                            : name == "Combining_Mark" ? "M"
                                                       : name;
  const char* const brief = uc_general_category_name(uc_general_category_byname(known.c_str()));
  if (brief == nullptr) return std::nullopt;
  return brief;
}

// What PCRE2 calls the property that \p{`text`} names.
std::optional<std::string> property_name(const std::string& text) {
  const size_t equals = text.find('=');
  const std::string value = text.substr(equals + 1);
  const std::string key = text.substr(0, equals + 1);
  if (key == "General_Category=" || key == "gc=") return category_name(value);
  if (key == "Script=" || key == "sc=") return "sc:" + value;
  if (key == "Script_Extensions=" || key == "scx=") return "scx:" + value;
  if (!key.empty() || is_known_property("sc:" + value)) return std::nullopt;
  return value == "Assigned" ? "^Cn" : category_name(value).value_or(value);
}

}  // namespace

bool Scanner::accept(std::u16string_view text) {
  if (!rest_.starts_with(text)) return false;
  rest_.remove_prefix(text.size());
  return true;
}

char32_t Scanner::read_code_point(bool joins_surrogates) {
  const char32_t c = joins_surrogates ? first_code_point(peek(), peek(1)) : peek();
  rest_.remove_prefix(c > 0xFFFF ? 2 : 1);
  return c;
}

std::optional<uint32_t> Scanner::read_decimal() {
  if (!syntax::is_digit(peek())) return std::nullopt;
  uint64_t number = 0;
  while (syntax::is_digit(peek())) {
    number = std::min<uint64_t>(number * 10 + digit_value(read_character()), Node::unbounded);
  }
  return number;
}

Node Scanner::read_escape() {
  if (auto set = read_class_escape()) return characters(*set);
  if (flags_.unicode && (peek() == 'p' || peek() == 'P')) {
    return {.kind = Node::Kind::Characters, .properties = read_property()};
  }
  return characters({{read_character_escape(false)}});
}

Node Scanner::read_class() {
  Node result{.kind = Node::Kind::Characters, .is_negated = accept(u"^")};
  const auto add = [&result](const Node& member) {
    result.set.add(member.set);
    result.properties += member.properties;
  };
  while (!accept(u"]")) {
    const Node from = read_class_member();
    add(from);
    if (peek(1) == ']' || !accept(u"-")) continue;
    const Node to = read_class_member();
    const auto first = sole_character(from);
    const auto last = sole_character(to);
    if (first && last) {
      if (*first > *last) throw PatternError{"Range out of order in character class"};
      result.set.add(CharRange{*first, *last});
    } else {
      if (flags_.unicode) throw PatternError{"Invalid character class"};
      result.set.add(CharRange{'-'});
      add(to);
    }
  }
  return result;
}

Node Scanner::read_class_member() {
  if (at_end()) throw PatternError{"Unterminated character class"};
  if (!accept(u"\\")) return characters({{read_character()}});
  if (accept(u"b")) return characters({{'\b'}});
  if (peek() == 'c' || peek() == '-') return characters({{read_character_escape(true)}});
  return read_escape();
}

std::optional<CharSet> Scanner::read_class_escape() {
  CharSet set;
  switch (peek()) {
    case 'd':
    case 'D': set = {{'0', '9'}}; break;
    case 's':
    case 'S': set = white_space(); break;
    case 'w':
    case 'W':
      set = {{'0', '9'}, {'A', 'Z'}, {'_'}, {'a', 'z'}};
      if (flags_.ignore_case && flags_.unicode) set = set.with_other_cases(true);
      break;
    default: return std::nullopt;
  }
  return read_character() < 'a' ? set.complement() : set;
}

std::string Scanner::read_property() {
  const bool is_negated = read_character() == 'P';
  std::string text;
  if (accept(u"{")) {
    while (syntax::is_ascii_identifier_part(peek()) || peek() == '=') {
      text += static_cast<char>(read_character());
    }
  }
  const auto name = accept(u"}") && !text.empty() ? property_name(text) : std::nullopt;
  if (!name || !is_known_property(*name)) throw PatternError{"Invalid property name"};
  return (is_negated ? "\\P{" : "\\p{") + *name + '}';
}

char32_t Scanner::read_character_escape(bool in_class) {
  constexpr std::u32string_view letters = U"fnrtv";
  constexpr std::u32string_view meanings = U"\f\n\r\t\v";
  constexpr std::u32string_view operators = U"^$\\.*+?()[]{}|/";
  const bool is_lenient = !flags_.unicode;
  if (at_end()) throw PatternError{"\\ at end of pattern"};

  if (peek() == 'c') {
    const bool is_class_control = in_class && (syntax::is_digit(peek(1)) || peek(1) == '_');
    if (syntax::is_ascii_letter(peek(1)) || (is_lenient && is_class_control)) {
      accept(u"c");
      return read_character() % 32;
    }
    if (is_lenient) return '\\';
  }
  const bool is_null = peek() == '0' && !syntax::is_digit(peek(1));
  if (is_null || (is_lenient && digit_value(peek()) < 8)) return read_octal();

  const char32_t c = read_character();
  if (const size_t found = letters.find(c); found != letters.npos) return meanings[found];
  if (const auto code = c == 'x'   ? read_hex(2)
                        : c == 'u' ? read_unicode_escape(flags_.unicode)
                                   : std::nullopt) {
    return *code;
  }
  const bool stands_for_itself =
      is_lenient ? c != 'k' || !has_named_groups_
                 : operators.find(c) != operators.npos || (in_class && c == '-');
  if (!stands_for_itself) throw PatternError{"Invalid escape"};
  return c;
}

char32_t Scanner::read_octal() {
  char32_t code = 0;
  for (int i = 0; i < 3 && code < 32 && digit_value(peek()) < 8; ++i) {
    code = code * 8 + digit_value(read_character());
  }
  return code;
}

// Reads nothing unless all the digits are there.
std::optional<char32_t> Scanner::read_hex(size_t digits) {
  char32_t code = 0;
  for (size_t i = 0; i < digits; ++i) {
    if (digit_value(peek(i)) >= 16 || code > last_code_point) return std::nullopt;
    code = code * 16 + digit_value(peek(i));
  }
  rest_.remove_prefix(digits);
  return code;
}

std::optional<char32_t> Scanner::read_unicode_escape(bool is_unicode) {
  if (is_unicode && accept(u"{")) {
    const auto code = peek() == '}' ? std::nullopt : read_hex(rest_.find(u'}'));
    return code && *code <= last_code_point && accept(u"}") ? code : std::nullopt;
  }
  const auto unit = read_hex(4);
  if (Scanner ahead = *this;
      is_unicode && unit && is_lead_surrogate(*unit) && ahead.accept(u"\\u")) {
    if (const auto trail = ahead.read_hex(4); trail && is_trail_surrogate(*trail)) {
      *this = ahead;
      return first_code_point(*unit, *trail);
    }
  }
  return unit;
}

std::u16string Scanner::read_group_name() {
  std::u16string name;
  while (name.empty() || !accept(u">")) {
    const auto c = at_end()         ? std::nullopt
                   : accept(u"\\u") ? read_unicode_escape(true)
                                    : read_code_point(true);
    const auto is_allowed = name.empty() ? syntax::is_identifier_start : syntax::is_identifier_part;
    if (!c || !is_allowed(*c)) throw PatternError{"Invalid capture group name"};
    syntax::append_code_point(name, *c);
  }
  return name;
}

}  // namespace demovm::regexp
