// Finds lines in a script's text.
#include "syntax/source.h"

#include <algorithm>

#include "syntax/characters.h"

namespace demovm {

Source::Source(std::u16string text) : text_(std::move(text)), line_starts_{0} {
  for (SourcePosition i = 0; i < text_.size(); ++i) {
    const bool starts_crlf = text_[i] == '\r' && text_[i + 1] == '\n';
    if (syntax::is_line_terminator(text_[i]) && !starts_crlf) line_starts_.push_back(i + 1);
  }
}

std::u16string_view Source::text(SourceRange range) const {
  return std::u16string_view(text_).substr(range.start, range.end - range.start);
}

LineAndColumn Source::locate(SourcePosition position) const {
  const auto line = std::ranges::upper_bound(line_starts_, position) - 1;
  return {static_cast<uint32_t>(line - line_starts_.begin()), position - *line};
}

std::u16string Source::underline(SourceRange range) const {
  constexpr SourcePosition margin = 100;
  SourceRange shown{range.start - std::min(locate(range.start).column, margin), range.start};
  while (shown.end < text_.size() && shown.end < range.start + margin &&
         !syntax::is_line_terminator(text_[shown.end])) {
    ++shown.end;
  }

  std::u16string result;
  for (const char16_t unit : text(shown)) {
    // The result goes to a terminal, which would obey control characters.
    const bool is_control = (unit < ' ' && unit != '\t') || (unit >= 0x7F && unit < 0xA0);
    result += is_control ? u'\uFFFD' : unit;
  }
  result += '\n';
  for (const char16_t unit : text({shown.start, range.start})) {
    if (!syntax::is_trail_surrogate(unit)) result += unit == '\t' ? '\t' : ' ';
  }
  result.append(std::max(std::min(range.end, shown.end), range.start + 1) - range.start, '^');
  return result;
}

size_t Source::byte_size() const {
  return text_.size() * sizeof(char16_t) + line_starts_.size() * sizeof(SourcePosition);
}

}  // namespace demovm
