// Dates to and from text.
#pragma once

#include <string>
#include <string_view>

namespace demovm {

// Each takes a finite time value.
std::string format_iso_date(double time);
std::string format_utc_date(double time);
std::string format_local_day(double time);
std::string format_local_clock(double time);
std::string format_local_date(double time);
// As en-US has them.
std::string format_american_day(double time);
std::string format_american_clock(double time);
std::string format_american_date(double time);

// ISO 8601, or what the functions above write, or the like: "March 7, 2021 10:00 PM EST". NaN if
// the text is none of these.
double parse_date(std::string_view text);

}  // namespace demovm
