// The text of a script, and the lines and columns of positions in it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace demovm {

/// An offset into a script's text, in UTF-16 code units.
using SourcePosition = uint32_t;

struct SourceRange {
  SourcePosition start = 0;
  SourcePosition end = 0;
};

/// Both count from 0, as the DevTools protocol does.
struct LineAndColumn {
  uint32_t line = 0;
  uint32_t column = 0;
};

class Source {
 public:
  explicit Source(std::u16string text);

  const std::u16string& text() const { return text_; }
  std::u16string_view text(SourceRange range) const;
  LineAndColumn locate(SourcePosition position) const;

  /// The line on which `range` starts and, below it, carets under the range. A long line is cut
  /// down to the neighbourhood of the carets.
  std::u16string underline(SourceRange range) const;

  size_t byte_size() const;

 private:
  std::u16string text_;
  std::vector<SourcePosition> line_starts_;
};

}  // namespace demovm
