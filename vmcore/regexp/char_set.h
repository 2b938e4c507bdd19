// A set of characters, as sorted ranges.
#pragma once

#include <initializer_list>
#include <vector>

namespace demovm::regexp {

inline constexpr char32_t last_code_point = 0x10FFFF;

struct CharRange {
  char32_t first;
  char32_t last = first;
};

class CharSet {
 public:
  CharSet() = default;
  CharSet(std::initializer_list<CharRange> ranges);

  void add(CharRange range);
  void add(const CharSet& other);

  CharSet complement() const;
  CharSet without(CharRange range) const;
  // Adds every character that the `i` flag takes for one of these. The `u` flag changes the rule.
  CharSet with_other_cases(bool is_unicode) const;

  // Neither overlapping nor adjacent.
  const std::vector<CharRange>& ranges() const { return ranges_; }

 private:
  std::vector<CharRange> ranges_;
};

}  // namespace demovm::regexp
