#include "regexp/char_set.h"

#include <unicase.h>

#include <algorithm>
#include <array>

namespace demovm::regexp {
namespace {

// The specification's Canonicalize, without `u`: upper case, if that is one character and does not
// lead into ASCII.
char32_t legacy_canonical(char32_t c) {
  const char32_t upper = uc_toupper(c);
  if (upper == c || (c >= 0x80 && upper < 0x80)) return c;
  const uint32_t text = c;
  std::array<uint32_t, 4> full;
  size_t size = full.size();
  u32_toupper(&text, 1, nullptr, nullptr, full.data(), &size);
  return size == 1 ? upper : c;
}

// With `u`: simple case folding, which keeps Turkish dotted and dotless i apart from ASCII.
char32_t folded(char32_t c) { return c == 0x130 || c == 0x131 ? c : uc_tolower(uc_toupper(c)); }

// The characters that are not their own canonical form.
struct CaseTable {
  struct Pair {
    char32_t from;
    char32_t to;
  };

  CaseTable(char32_t (*canonical)(char32_t), char32_t last) {
    for (char32_t c = 0; c <= last; ++c) {
      if (const char32_t form = canonical(c); form != c) {
        to_canonical.push_back({c, form});
        from_canonical.push_back({form, c});
      }
    }
    std::ranges::sort(from_canonical, {}, &Pair::from);
  }

  std::vector<Pair> to_canonical;
  std::vector<Pair> from_canonical;
};

const CaseTable& case_table(bool is_unicode) {
  if (is_unicode) {
    static const CaseTable table(folded, 0x1FFFF);  // No later plane has cases.
    return table;
  }
  static const CaseTable table(legacy_canonical, 0xFFFF);
  return table;
}

CharSet with_images(const CharSet& set, const std::vector<CaseTable::Pair>& pairs) {
  CharSet result = set;
  for (const CharRange range : set.ranges()) {
    auto pair = std::ranges::lower_bound(pairs, range.first, {}, &CaseTable::Pair::from);
    for (; pair != pairs.end() && pair->from <= range.last; ++pair) result.add(CharRange{pair->to});
  }
  return result;
}

}  // namespace

CharSet::CharSet(std::initializer_list<CharRange> ranges) {
  for (const CharRange range : ranges) add(range);
}

void CharSet::add(CharRange range) {
  const auto begin = std::ranges::partition_point(
      ranges_, [range](CharRange other) { return other.last + 1 < range.first; });
  auto end = begin;
  for (; end != ranges_.end() && end->first <= range.last + 1; ++end) {
    range = {std::min(range.first, end->first), std::max(range.last, end->last)};
  }
  ranges_.insert(ranges_.erase(begin, end), range);
}

void CharSet::add(const CharSet& other) {
  for (const CharRange range : other.ranges_) add(range);
}

CharSet CharSet::complement() const {
  CharSet result;
  char32_t next = 0;
  for (const CharRange range : ranges_) {
    if (range.first > next) result.ranges_.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  if (next <= last_code_point) result.ranges_.push_back({next, last_code_point});
  return result;
}

CharSet CharSet::without(CharRange range) const {
  CharSet outside = complement();
  outside.add(range);
  return outside.complement();
}

CharSet CharSet::with_other_cases(bool is_unicode) const {
  const CaseTable& table = case_table(is_unicode);
  return with_images(with_images(*this, table.to_canonical), table.from_canonical);
}

}  // namespace demovm::regexp
