// Numbers to and from text, in the forms that Number's methods and the global parsers use.
#pragma once

#include <optional>
#include <string>

#include "runtime/string.h"

namespace demovm {

// Both read as far as they can. A radix of 0 means 10, or 16 after "0x".
double parse_int(TextView text, int32_t radix);
double parse_float(TextView text);

// Each takes a finite number, and at most 100 digits.
std::string format_radix(double number, int radix);
std::string format_fixed(double number, int fraction_digits);
std::string format_exponential(double number, std::optional<int> fraction_digits);
std::string format_precision(double number, int digits);
// As en-US has it: 1,234.568.
std::string format_grouped(double number, int least_fraction_digits, int most_fraction_digits);

}  // namespace demovm
