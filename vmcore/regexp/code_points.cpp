#include "regexp/code_points.h"

#include <algorithm>
#include <functional>

#include "syntax/characters.h"

namespace demovm::regexp {
namespace {

using syntax::is_lead_surrogate;
using syntax::is_trail_surrogate;

// Shorter texts are quick to read again, and should not displace a long one.
constexpr size_t shortest_remembered = 256;

bool is_part_of(Utf16Subject part, Utf16Subject whole) {
  const std::less_equal<> is_ordered;
  return part.epoch == whole.epoch && is_ordered(whole.text.begin(), part.text.begin()) &&
         is_ordered(part.text.end(), whole.text.end());
}

}  // namespace

// The subject is not empty.
bool CodePoints::is_well_formed(Utf16Subject subject) {
  const std::u16string_view units = subject.text;
  if (is_trail_surrogate(units.front()) || is_lead_surrogate(units.back())) return false;
  if (is_part_of(subject, well_formed_)) return true;
  const auto is_broken = [](char16_t unit, char16_t next) {
    return is_lead_surrogate(unit) != is_trail_surrogate(next);
  };
  if (std::ranges::adjacent_find(units, is_broken) != units.end()) return false;
  if (units.size() >= shortest_remembered) well_formed_ = subject;
  return true;
}

bool CodePoints::load_if_ill_formed(Utf16Subject subject) {
  const std::u16string_view units = subject.text;
  if (units.empty()) return false;
  if (is_part_of(subject, loaded_) && units.size() == loaded_.text.size()) return true;
  if (is_well_formed(subject)) return false;
  text_.clear();
  offsets_.clear();
  for (size_t offset = 0; offset < units.size(); ++offset) {
    if (offset > 0 && is_lead_surrogate(units[offset - 1]) && is_trail_surrogate(units[offset])) {
      text_.back() = syntax::first_code_point(units[offset - 1], units[offset]);
    } else {
      text_.push_back(units[offset]);
      offsets_.push_back(offset);
    }
  }
  offsets_.push_back(units.size());
  loaded_ = subject;
  return true;
}

size_t CodePoints::index_at(size_t offset) const {
  return std::ranges::upper_bound(offsets_, offset) - offsets_.begin() - 1;
}

}  // namespace demovm::regexp
