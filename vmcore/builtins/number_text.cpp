#include "builtins/number_text.h"

#include <double-conversion/double-conversion.h>

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "runtime/conversions.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

using double_conversion::DoubleToStringConverter;
using double_conversion::StringToDoubleConverter;

constexpr std::string_view digit_names = "0123456789abcdefghijklmnopqrstuvwxyz";

TextView skip_space(TextView text) {
  size_t start = 0;
  while (start < text.size() && is_space(text[start])) ++start;
  return text.substr(start);
}

template <typename Convert>
std::string convert(Convert&& write) {
  std::array<char, 160> buffer;
  double_conversion::StringBuilder builder(buffer.data(), buffer.size());
  write(DoubleToStringConverter::EcmaScriptConverter(), &builder);
  return builder.Finalize();
}

// Adds one in the last place. Returns whether that carried out of the first.
bool increment(std::string& digits, int radix) {
  for (size_t i = digits.size(); i-- > 0;) {
    const size_t next = (digit_names.find(digits[i]) + 1) % radix;
    digits[i] = digit_names[next];
    if (next != 0) return false;
  }
  return true;
}

}  // namespace

double parse_float(TextView text) {
  const StringToDoubleConverter converter(StringToDoubleConverter::ALLOW_TRAILING_JUNK, NAN, NAN,
                                          "Infinity", nullptr);
  text = skip_space(text);
  const auto size = static_cast<int>(text.size());
  int used = 0;
  if (!text.is_wide())
    return converter.StringToDouble(text.latin1().data(), text.latin1().size(), &used);
  return converter.StringToDouble(reinterpret_cast<const uint16_t*>(text.utf16().data()), size,
                                  &used);
}

double parse_int(TextView text, int32_t radix) {
  text = skip_space(text);
  const bool is_negative = !text.empty() && text[0] == '-';
  if (is_negative || (!text.empty() && text[0] == '+')) text = text.substr(1);
  const bool has_prefix = text.size() >= 2 && text[0] == '0' && (text[1] | 0x20) == 'x';
  if (has_prefix && (radix == 0 || radix == 16)) {
    text = text.substr(2);
    radix = 16;
  }
  if (radix == 0) radix = 10;
  if (radix < 2 || radix > 36) return NAN;

  size_t count = 0;
  long double sum = 0;
  for (; count < text.size() && std::cmp_less(syntax::digit_value(text[count]), radix); ++count) {
    sum = sum * radix + syntax::digit_value(text[count]);
  }
  if (count == 0) return NAN;
  const bool may_be_inexact = radix == 10 && sum > max_safe_integer;
  const double number =
      may_be_inexact ? parse_float(text.substr(0, count)) : static_cast<double>(sum);
  return is_negative ? -number : number;
}

std::string format_radix(double number, int radix) {
  if (const int32_t small = wrap_to_int32(number); small == number) {
    std::array<char, 33> digits;
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), small, radix).ptr};
  }
  const double magnitude = std::fabs(number);
  double whole = std::floor(magnitude);
  double fraction = magnitude - whole;

  // Digits stop once the rest is too small to tell the number from its neighbours.
  double tolerance = std::max((std::nextafter(magnitude, INFINITY) - magnitude) / 2,
                              std::numeric_limits<double>::denorm_min());
  std::string after;
  while (fraction >= tolerance) {
    tolerance *= radix;
    double digit = 0;
    fraction = std::modf(fraction * radix, &digit);
    after += digit_names[static_cast<size_t>(digit)];
    const bool rounds_up = fraction > 0.5 || (fraction == 0.5 && std::fmod(digit, 2) == 1);
    if (rounds_up && fraction + tolerance > 1) {
      whole += increment(after, radix);
      after.erase(after.find_last_not_of('0') + 1);
      break;
    }
  }

  std::string text;
  for (; whole / radix >= 0x1p53; whole /= radix) text += '0';  // Beyond the number's precision.
  do {
    const double digit = std::fmod(whole, radix);
    text += digit_names[static_cast<size_t>(digit)];
    whole = (whole - digit) / radix;
  } while (whole >= 1);
  if (number < 0) text += '-';
  std::ranges::reverse(text);
  return after.empty() ? text : text + '.' + after;
}

std::string format_fixed(double number, int fraction_digits) {
  if (std::fabs(number) >= 1e21) return number_to_text(number);
  return convert(
      [=](auto& converter, auto* out) { converter.ToFixed(number, fraction_digits, out); });
}

std::string format_exponential(double number, std::optional<int> fraction_digits) {
  const int digits = fraction_digits.value_or(-1);
  return convert([=](auto& converter, auto* out) { converter.ToExponential(number, digits, out); });
}

std::string format_precision(double number, int digits) {
  return convert([=](auto& converter, auto* out) { converter.ToPrecision(number, digits, out); });
}

std::string format_grouped(double number, int least_fraction_digits, int most_fraction_digits) {
  // The shortest text, unless that is too long: rounding a large number adds digits of noise.
  std::string text = number_to_text(std::fabs(number));
  if (text.find('.') == std::string::npos && text.find('e') == std::string::npos) text += '.';
  const size_t fraction_digits = text.size() - text.find('.') - 1;
  if (text.find('e') != std::string::npos ||
      std::cmp_greater(fraction_digits, most_fraction_digits)) {
    text = format_fixed(std::fabs(number), most_fraction_digits);
  } else {
    text.append(most_fraction_digits - fraction_digits, '0');
  }
  if (text.find('e') == std::string::npos) {
    const size_t point = std::min(text.find('.'), text.size());
    while (text.size() > point + 1 + least_fraction_digits && text.back() == '0') text.pop_back();
    if (text.back() == '.') text.pop_back();
    for (size_t end = point; end > 3; end -= 3) text.insert(end - 3, 1, ',');
  }
  return std::signbit(number) ? '-' + text : text;
}

}  // namespace demovm
