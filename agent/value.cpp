// Text conversions for hosts.
#include <porthole/value.h>

#include "cdp/wtf8.h"
#include "heap/text_table.h"

namespace porthole {

std::string to_wtf8(Text text) {
  std::string scratch;
  return std::string(to_wtf8(text, scratch));
}

std::u16string to_utf16(std::string_view wtf8) { return cdp::to_utf16(wtf8); }

}  // namespace porthole
