// Rewrites a pattern in PCRE2's syntax. Classes, cases and line ends are spelt out character by
// character, so that none of PCRE2's own ideas of them applies.
#pragma once

#include "regexp/pattern.h"

namespace demovm::regexp {

// How to read a capture group of the pattern from those of its translation.
struct GroupSource {
  uint32_t number = 0;
  // PCRE2 keeps a capture from one repetition to the next, and JavaScript does not. These empty
  // groups mark where the last repetition of each enclosing loop began: what is older is stale.
  std::vector<uint32_t> repetition_starts;
};

struct Translation {
  std::string text;                 // ASCII.
  std::vector<GroupSource> groups;  // The whole match first.
};

struct Target {
  char32_t last_character;        // That a subject can have.
  bool joins_surrogates = false;  // Then none is a character by itself.
  // Calls subroutines where it would repeat itself: slower, but fits PCRE2's limit on size.
  bool is_compact = false;
};

// Throws PatternError.
Translation translate(const Pattern& pattern, Flags flags, Target target);

}  // namespace demovm::regexp
