// PCRE2 takes a lone surrogate in UTF-16 for a barrier, and JavaScript takes it for a character.
// So under `u`, a subject that has one is matched as a copy in 32-bit code points.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace demovm::regexp {

struct Utf16Subject {
  std::u16string_view text;
  // Within one epoch, text at the same address is the same text.
  size_t epoch = 0;
};

// Remembers its last subjects, so that a loop over one text does not read all of it for each match.
class CodePoints {
 public:
  // Copies the subject if it has a lone surrogate, and says whether it has.
  bool load_if_ill_formed(Utf16Subject subject);

  std::u32string_view text() const { return text_; }
  // Between an offset in the subject and an index in text().
  size_t index_at(size_t offset) const;
  int32_t offset_at(int32_t index) const { return static_cast<int32_t>(offsets_[index]); }

 private:
  bool is_well_formed(Utf16Subject subject);

  Utf16Subject well_formed_;
  Utf16Subject loaded_;
  std::u32string text_;
  std::vector<uint32_t> offsets_;  // Of each code point, then of the end.
};

}  // namespace demovm::regexp
