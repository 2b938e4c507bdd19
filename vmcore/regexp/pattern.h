// A regular expression as a tree.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "regexp/char_set.h"

namespace demovm::regexp {

// What is wrong with an expression, or what about it PCRE2 cannot be made to do.
struct PatternError {
  std::string message;
};

struct Flags {
  bool global = false;
  bool ignore_case = false;
  bool multiline = false;
  bool dot_all = false;
  bool unicode = false;
  bool sticky = false;
};

struct FlagInfo {
  char letter;
  const char* name;
  bool Flags::* member;
};

inline constexpr std::array<FlagInfo, 6> flag_table{{
    {'g', "global", &Flags::global},
    {'i', "ignoreCase", &Flags::ignore_case},
    {'m', "multiline", &Flags::multiline},
    {'s', "dotAll", &Flags::dot_all},
    {'u', "unicode", &Flags::unicode},
    {'y', "sticky", &Flags::sticky},
}};

struct Node {
  enum class Kind : uint8_t {
    Characters,  // Any one of `set` and `properties`.
    Sequence,
    Alternatives,
    Capture,
    Backreference,
    Repeat,
    Lookahead,
    Lookbehind,
    Start,
    End,
    WordBoundary,
  };
  static constexpr uint32_t unbounded = UINT32_MAX;

  Kind kind;
  bool is_negated = false;
  bool is_lazy = false;
  uint32_t group = 0;
  uint32_t min = 0;
  uint32_t max = 0;
  CharSet set;
  std::string properties;  // \p{...} escapes, as PCRE2 spells them.
  std::vector<Node> children;
};

struct NamedGroup {
  std::u16string name;
  uint32_t group;
};

struct Pattern {
  Node root;  // Shallow enough to walk by recursion: the parser limits nesting.
  uint32_t group_count = 0;
  std::vector<NamedGroup> names;
};

inline CharSet line_terminators() { return {{'\n'}, {'\r'}, {0x2028, 0x2029}}; }

}  // namespace demovm::regexp
