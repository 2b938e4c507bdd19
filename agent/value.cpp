// Text conversions for hosts.
#include <porthole/value.h>

#include "cdp/wtf8.h"

namespace porthole {

std::string to_wtf8(Text text) {
  const auto* bytes = static_cast<const char*>(text.data);
  std::string wtf8;
  wtf8.reserve(text.length);
  switch (text.encoding) {
    case Text::Encoding::Utf8: wtf8 = std::string_view(bytes, text.length); break;
    case Text::Encoding::Latin1: cdp::append_latin1(wtf8, {bytes, text.length}); break;
    case Text::Encoding::Utf16:
      cdp::append_utf16(wtf8, {static_cast<const char16_t*>(text.data), text.length});
      break;
  }
  return wtf8;
}

std::u16string to_utf16(std::string_view wtf8) { return cdp::to_utf16(wtf8); }

}  // namespace porthole
