#include "cdp/number_text.h"

#include <charconv>
#include <cmath>
#include <cstdint>

namespace porthole::cdp {

NumberText::NumberText(double number) {
  const auto spell = [&](auto... how) {
    return std::string_view(digits_.data(),
                            std::to_chars(digits_.begin(), digits_.end(), how...).ptr);
  };
  const double magnitude = std::abs(number);
  if (std::isnan(number)) {
    text_ = "NaN";
  } else if (std::isinf(number)) {
    text_ = number < 0 ? "-Infinity" : "Infinity";
  } else if (number == 0) {
    text_ = std::signbit(number) ? "-0" : "0";
  } else if (magnitude < 0x1p53 && number == std::trunc(number)) {
    text_ = spell(static_cast<std::int64_t>(number));  // The usual case, and the quickest.
  } else {
    const bool is_plain = magnitude >= 1e-6 && magnitude < 1e21;
    text_ = spell(number, is_plain ? std::chars_format::fixed : std::chars_format::scientific);
  }
}

}  // namespace porthole::cdp
