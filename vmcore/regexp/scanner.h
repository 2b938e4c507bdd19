// The parts of a regular expression that do not nest: characters, escapes, classes and names.
#pragma once

#include <optional>
#include <string_view>

#include "regexp/pattern.h"

namespace demovm::regexp {

// Its functions throw PatternError.
class Scanner {
 public:
  Scanner(std::u16string_view source, Flags flags, bool has_named_groups)
      : rest_(source), flags_(flags), has_named_groups_(has_named_groups) {}

  bool at_end() const { return rest_.empty(); }
  // 0 past the end.
  char16_t peek(size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : 0; }
  bool accept(std::u16string_view text);

  // A code point under the `u` flag, and otherwise a code unit.
  char32_t read_character() { return read_code_point(flags_.unicode); }
  // Stops growing at Node::unbounded.
  std::optional<uint32_t> read_decimal();

  // These start after the backslash, the "[" and the "<".
  Node read_escape();
  Node read_class();
  std::u16string read_group_name();

 private:
  char32_t read_code_point(bool joins_surrogates);
  Node read_class_member();
  std::optional<CharSet> read_class_escape();
  std::string read_property();
  char32_t read_character_escape(bool in_class);
  char32_t read_octal();
  std::optional<char32_t> read_hex(size_t digits);
  std::optional<char32_t> read_unicode_escape(bool is_unicode);

  std::u16string_view rest_;
  Flags flags_;
  bool has_named_groups_;
};

inline Node characters(CharSet set) {
  return {.kind = Node::Kind::Characters, .set = std::move(set)};
}

}  // namespace demovm::regexp
