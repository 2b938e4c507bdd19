// The classes of character that need Unicode's tables.
#include "syntax/characters.h"

#include <unictype.h>

namespace demovm::syntax {

bool is_identifier_start(char32_t c) {
  return c < 0x80 ? is_ascii_identifier_part(c) && !is_digit(c) : uc_is_property_id_start(c);
}

bool is_identifier_part(char32_t c) {
  constexpr char32_t non_joiner = 0x200C;
  constexpr char32_t joiner = 0x200D;
  if (c < 0x80) return is_ascii_identifier_part(c);
  return c == non_joiner || c == joiner || uc_is_property_id_continue(c);
}

}  // namespace demovm::syntax
