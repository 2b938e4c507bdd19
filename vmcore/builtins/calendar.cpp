#include "builtins/calendar.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>

namespace demovm {
namespace {

namespace chrono = std::chrono;
using enum DateFields::Field;

constexpr int64_t milliseconds_per_day = 86'400'000;
constexpr double latest_time = 1e8 * milliseconds_per_day;

// std::chrono stops at the year 32767, but the calendar repeats after each era.
constexpr int64_t years_per_era = 400;
constexpr int64_t days_per_era = 146'097;

int64_t day_of(double time) {
  const auto whole = static_cast<int64_t>(time);
  return whole / milliseconds_per_day - (whole % milliseconds_per_day < 0 ? 1 : 0);
}

double first_day_of(double year, double month) {
  const double full_year = year + std::floor(month / 12);
  if (std::fabs(full_year) > 1e6) return NAN;
  const auto [eras, year_in_era] = std::div(static_cast<int64_t>(full_year), years_per_era);
  const auto month_in_year = static_cast<int>(std::fmod(std::fmod(month, 12) + 12, 12));
  const chrono::sys_days day = chrono::year(year_in_era) / (month_in_year + 1) / 1;
  return day.time_since_epoch().count() + eras * days_per_era;
}

}  // namespace

DateFields split_time(double time) {
  const int64_t day = day_of(time);
  const auto [eras, day_in_era] = std::div(day, days_per_era);
  const chrono::year_month_day date{chrono::sys_days(chrono::days(day_in_era))};
  const chrono::hh_mm_ss clock(
      chrono::milliseconds(static_cast<int64_t>(time) - day * milliseconds_per_day));

  DateFields fields;
  fields[Year] = static_cast<int>(date.year()) + eras * years_per_era;
  fields[Month] = static_cast<unsigned>(date.month()) - 1;
  fields[Day] = static_cast<unsigned>(date.day());
  fields[Hour] = clock.hours().count();
  fields[Minute] = clock.minutes().count();
  fields[Second] = clock.seconds().count();
  fields[Millisecond] = clock.subseconds().count();
  return fields;
}

int weekday_of(double time) {
  return chrono::weekday(chrono::sys_days(chrono::days(day_of(time)))).c_encoding();
}

double join_time(const DateFields& fields) {
  if (!std::ranges::all_of(fields.values, [](double x) { return std::isfinite(x); })) return NAN;
  const auto whole = [&fields](DateFields::Field field) { return std::trunc(fields[field]); };
  const double day = first_day_of(whole(Year), whole(Month)) + whole(Day) - 1;
  const double clock = whole(Hour) * 3'600'000 + whole(Minute) * milliseconds_per_minute +
                       whole(Second) * 1000 + whole(Millisecond);
  return day * milliseconds_per_day + clock;
}

double clip_time(double time) {
  return std::fabs(time) <= latest_time ? std::trunc(time) + 0.0 : NAN;  // Adding turns -0 to 0.
}

TimeZone time_zone_at(double time) {
  const auto seconds = static_cast<time_t>(std::floor(time / 1000));
  tm local{};
  localtime_r(&seconds, &local);
  return {local.tm_gmtoff * 1000.0, local.tm_zone};
}

double utc_to_local(double time) { return time + time_zone_at(time).offset; }

double local_to_utc(double time) {
  if (!(std::fabs(time) <= latest_time + milliseconds_per_day)) return NAN;
  const double before = time - time_zone_at(time - milliseconds_per_day).offset;
  if (utc_to_local(before) == time) return before;
  const double after = time - time_zone_at(time + milliseconds_per_day).offset;
  return utc_to_local(after) == time ? after : before;
}

}  // namespace demovm
