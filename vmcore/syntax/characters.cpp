// Asks PCRE2 about Unicode properties.
#include "syntax/characters.h"

#define PCRE2_CODE_UNIT_WIDTH 16
#include <pcre2.h>

namespace demovm::syntax {

bool UnicodeProperty::contains(char32_t code_point) {
  const auto units = [](const char16_t* text) { return reinterpret_cast<PCRE2_SPTR>(text); };
  if (!compiled_) {
    int error = 0;
    PCRE2_SIZE offset = 0;
    compiled_.reset(
        pcre2_compile(units(pattern_), PCRE2_ZERO_TERMINATED, PCRE2_UTF, &error, &offset, nullptr),
        pcre2_code_free);
  }
  std::u16string subject;
  append_code_point(subject, code_point);
  const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  return pcre2_match(compiled_.get(), units(subject.data()), subject.size(), 0, 0, match.get(),
                     nullptr) > 0;
}

}  // namespace demovm::syntax
