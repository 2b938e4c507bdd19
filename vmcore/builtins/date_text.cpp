#include "builtins/date_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "builtins/calendar.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

using enum DateFields::Field;

constexpr std::array weekday_names{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
constexpr std::array month_names{"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                 "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};

struct NamedZone {
  std::string_view name;
  int hours;
};
constexpr std::array<NamedZone, 12> named_zones{{{"Z", 0},
                                                 {"Ut", 0},
                                                 {"Utc", 0},
                                                 {"Gmt", 0},
                                                 {"Edt", -4},
                                                 {"Est", -5},
                                                 {"Cdt", -5},
                                                 {"Cst", -6},
                                                 {"Mdt", -6},
                                                 {"Mst", -7},
                                                 {"Pdt", -7},
                                                 {"Pst", -8}}};

const char* month_name(const DateFields& date) {
  return month_names[static_cast<size_t>(date[Month])];
}

std::string year_text(const DateFields& date) {
  return fmt::format("{}{:04}", date[Year] < 0 ? "-" : "", std::fabs(date[Year]));
}

std::string clock_text(const DateFields& date) {
  return fmt::format("{:02}:{:02}:{:02}", date[Hour], date[Minute], date[Second]);
}

// What the two parsers share. A number that is missing reads as NaN, which spoils the result.
class DateScanner {
 protected:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  char peek() const { return rest_.empty() ? '\0' : rest_.front(); }
  bool accept(std::string_view choices) {
    if (rest_.empty() || choices.find(peek()) == choices.npos) return false;
    rest_.remove_prefix(1);
    return true;
  }
  size_t digit_count() const {
    return std::min(rest_.find_first_not_of("0123456789"), rest_.size());
  }

  double read_digits(size_t count) {
    if (count == 0 || digit_count() < count) return NAN;
    double number = 0;
    for (const char digit : rest_.substr(0, count)) number = number * 10 + (digit - '0');
    rest_.remove_prefix(count);
    return number;
  }
  double read_number() { return read_digits(digit_count()); }

  double read_milliseconds() {
    const size_t count = std::min<size_t>(digit_count(), 3);
    const double milliseconds = read_digits(count) * std::pow(10, 3 - count);
    rest_.remove_prefix(digit_count());
    return milliseconds;
  }

  // +h, +hh, +hhmm or +hh:mm.
  void read_offset() {
    const double sign = peek() == '-' ? -1 : 1;
    accept("+-");
    const size_t count = digit_count();
    const double hours = read_digits(count > 2 ? count - 2 : count);
    const double minutes = count > 2 || accept(":") ? read_digits(2) : 0;
    offset_minutes_ = hours < 24 && minutes < 60 ? sign * (hours * 60 + minutes) : NAN;
  }

  double result() const {
    const bool is_end_of_day =
        date_[Hour] == 24 && date_[Minute] + date_[Second] + date_[Millisecond] == 0;
    const bool is_valid = date_[Month] >= 0 && date_[Month] < 12 && date_[Day] >= 1 &&
                          date_[Day] <= 31 && (date_[Hour] < 24 || is_end_of_day) &&
                          date_[Minute] < 60 && date_[Second] < 60;
    const double time = is_valid ? join_time(date_) : NAN;
    return clip_time(offset_minutes_ ? time - *offset_minutes_ * milliseconds_per_minute
                                     : local_to_utc(time));
  }

  std::string_view rest_;
  DateFields date_;
  std::optional<double> offset_minutes_;  // None for local time.
};

class IsoDateParser : DateScanner {
 public:
  explicit IsoDateParser(std::string_view text) : DateScanner(text) {}

  // Nothing if the text has another form.
  std::optional<double> parse() {
    const bool is_negative = peek() == '-';
    date_[Year] = accept("+-") ? read_digits(6) : read_digits(4);
    if (is_negative && date_[Year] == 0) return NAN;
    if (is_negative) date_[Year] *= -1;
    if (accept("-")) date_[Month] = read_digits(2) - 1;
    if (accept("-")) date_[Day] = read_digits(2);
    if (std::isnan(date_[Year] + date_[Month] + date_[Day])) return std::nullopt;
    if (rest_.empty()) {
      offset_minutes_ = 0;
      return result();
    }

    if (!accept("Tt")) return std::nullopt;
    date_[Hour] = read_digits(2);
    date_[Minute] = accept(":") ? read_digits(2) : NAN;
    if (accept(":")) {
      date_[Second] = read_digits(2);
      if (accept(".")) date_[Millisecond] = read_milliseconds();
    }
    if (accept("Zz")) {
      offset_minutes_ = 0;
    } else if ((peek() == '+' || peek() == '-') && rest_.size() >= 5) {
      read_offset();
    }
    return rest_.empty() ? result() : NAN;
  }
};

class InformalDateParser : DateScanner {
 public:
  explicit InformalDateParser(std::string_view text) : DateScanner(text) {}

  double parse() {
    while (!rest_.empty()) {
      if (!read_part()) return NAN;
    }
    if (numbers_.empty() || numbers_.size() + month_.has_value() > 3) return NAN;
    assign_numbers();
    if (date_[Year] < 100 && !has_full_year_) date_[Year] += date_[Year] < 50 ? 2000 : 1900;
    return result();
  }

 private:
  bool read_part() {
    if (syntax::is_digit(peek())) return read_number_or_clock(1);
    if (syntax::is_ascii_letter(peek())) return read_word();
    if ((peek() == '+' || peek() == '-') && (has_clock_ || offset_minutes_)) {
      read_offset();
    } else if (rest_.starts_with(" -") && month_ && numbers_.size() == 1) {
      rest_.remove_prefix(2);
      return read_number_or_clock(-1);
    } else {
      const size_t last = peek() == '(' ? std::min(rest_.find(')'), rest_.size() - 1) : 0;
      rest_.remove_prefix(last + 1);
    }
    return true;
  }

  bool read_number_or_clock(double sign) {
    const size_t digits = digit_count();
    const double number = sign * read_number();
    if (!accept(":")) {
      has_full_year_ |= digits > 2;
      numbers_.push_back(number);
      return true;
    }
    date_[Hour] = number;
    date_[Minute] = read_number();
    if (accept(":")) date_[Second] = read_number();
    if (accept(".")) date_[Millisecond] = read_milliseconds();
    return !std::exchange(has_clock_, true);
  }

  bool read_word() {
    std::string word;  // Capitalised.
    for (; syntax::is_ascii_letter(peek()); rest_.remove_prefix(1)) {
      word += static_cast<char>(word.empty() ? peek() & ~0x20 : peek() | 0x20);
    }
    const auto* const month = std::ranges::find(month_names, word.substr(0, 3));
    const auto* const zone = std::ranges::find(named_zones, word, &NamedZone::name);
    if (month != month_names.end()) {
      month_ = month - month_names.begin();
    } else if (zone != named_zones.end()) {
      offset_minutes_ = zone->hours * 60;
    } else if (has_clock_ && date_[Hour] <= 12 && (word == "Am" || word == "Pm")) {
      date_[Hour] = std::fmod(date_[Hour], 12) + (word == "Pm" ? 12 : 0);
    } else {
      return numbers_.empty() && !has_clock_;  // Such as the day of the week.
    }
    return true;
  }

  // Month, day, year; unless the first number can only be a year.
  void assign_numbers() {
    const bool starts_with_year = numbers_[0] < 1 || numbers_[0] > 31;
    auto next = numbers_.begin();
    const auto take = [&](double fallback) { return next != numbers_.end() ? *next++ : fallback; };
    if (starts_with_year) date_[Year] = *next++;
    date_[Month] = month_ ? *month_ : take(1) - 1;
    date_[Day] = take(1);
    if (!starts_with_year) date_[Year] = take(2001);  // V8's choice.
  }

  std::vector<double> numbers_;
  std::optional<double> month_;
  bool has_clock_ = false;
  bool has_full_year_ = false;
};

}  // namespace

std::string format_iso_date(double time) {
  const DateFields date = split_time(time);
  const bool is_usual_year = date[Year] >= 0 && date[Year] <= 9999;
  return fmt::format("{}-{:02}-{:02}T{}.{:03}Z",
                     is_usual_year ? year_text(date) : fmt::format("{:+07}", date[Year]),
                     date[Month] + 1, date[Day], clock_text(date), date[Millisecond]);
}

std::string format_utc_date(double time) {
  const DateFields date = split_time(time);
  return fmt::format("{}, {:02} {} {} {} GMT", weekday_names[weekday_of(time)], date[Day],
                     month_name(date), year_text(date), clock_text(date));
}

std::string format_local_day(double time) {
  const double local = utc_to_local(time);
  const DateFields date = split_time(local);
  return fmt::format("{} {} {:02} {}", weekday_names[weekday_of(local)], month_name(date),
                     date[Day], year_text(date));
}

std::string format_local_clock(double time) {
  const TimeZone zone = time_zone_at(time);
  const auto minutes = static_cast<int>(std::fabs(zone.offset) / milliseconds_per_minute);
  return fmt::format("{} GMT{}{:02}{:02} ({})", clock_text(split_time(time + zone.offset)),
                     zone.offset < 0 ? '-' : '+', minutes / 60, minutes % 60,
                     zone.name == "UTC" ? "Coordinated Universal Time" : zone.name);
}

std::string format_local_date(double time) {
  return format_local_day(time) + ' ' + format_local_clock(time);
}

std::string format_american_day(double time) {
  const DateFields date = split_time(utc_to_local(time));
  return fmt::format("{}/{}/{}", date[Month] + 1, date[Day], date[Year]);
}

std::string format_american_clock(double time) {
  const DateFields date = split_time(utc_to_local(time));
  return fmt::format("{}:{:02}:{:02} {}", std::fmod(date[Hour] + 11, 12) + 1, date[Minute],
                     date[Second], date[Hour] < 12 ? "AM" : "PM");
}

std::string format_american_date(double time) {
  return format_american_day(time) + ", " + format_american_clock(time);
}

double parse_date(std::string_view text) {
  const std::optional<double> time = IsoDateParser(text).parse();
  return time ? *time : InformalDateParser(text).parse();
}

}  // namespace demovm
