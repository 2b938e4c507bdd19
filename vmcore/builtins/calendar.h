// The arithmetic of time values, which are milliseconds since 1970 or NaN, and the local time zone.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace demovm {

// Months count from 0 and days from 1, as in script. Any may be out of its range, or NaN.
struct DateFields {
  enum Field : uint8_t { Year, Month, Day, Hour, Minute, Second, Millisecond, Count };

  double& operator[](size_t field) { return values[field]; }
  double operator[](size_t field) const { return values[field]; }

  std::array<double, Count> values{0, 0, 1};
};

inline constexpr double milliseconds_per_minute = 60'000;

// Both take a finite time. Sunday is 0.
DateFields split_time(double time);
int weekday_of(double time);

double join_time(const DateFields& fields);
// NaN beyond the range of dates.
double clip_time(double time);

struct TimeZone {
  double offset;  // Local time less UTC.
  std::string name;
};
// `time` is finite.
TimeZone time_zone_at(double time);
double utc_to_local(double time);
// A time that the clocks skip or repeat is read by the offset from before the change.
double local_to_utc(double time);

}  // namespace demovm
