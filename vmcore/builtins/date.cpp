// Date.
#include <chrono>
#include <cmath>

#include "builtins/builder.h"
#include "builtins/builtins.h"
#include "builtins/calendar.h"
#include "builtins/date_text.h"

namespace demovm {
namespace {

using Part = DateFields::Field;
using enum DateFields::Field;

enum class Zone : uint8_t { Local, Utc };

double current_time() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count();
}

double this_time(Vm& vm, const CallArgs& args) { return this_as<Date>(vm, args)->time; }

Value store_time(Vm& vm, const CallArgs& args, double time) {
  Date* const date = this_as<Date>(vm, args);
  vm.check_write(date);
  date->time = clip_time(time);
  return Value::number(date->time);
}

double widen_two_digit_year(double year) {
  return year > -1 && year < 100 ? 1900 + std::trunc(year) : year;
}

double time_from_fields(Vm& vm, const CallArgs& args) {
  DateFields fields;
  fields[Year] = widen_two_digit_year(to_number(vm, args[0]));
  for (size_t i = Month; i < std::min<size_t>(args.size(), Count); ++i) {
    fields[i] = to_number(vm, args[i]);
  }
  return join_time(fields);
}

double time_from_value(Vm& vm, Handle<Value> value) {
  if (value->is<Date>()) return value->as<Date>()->time;
  const auto primitive = to_primitive(vm, value);
  return primitive->is_string() ? parse_date(to_utf8(vm, primitive)) : to_number(vm, primitive);
}

Value construct_date(Vm& vm, const CallArgs& args) {
  if (!args.is_construct()) return new_string(vm, format_local_date(current_time()));
  const double time = args.size() == 0   ? current_time()
                      : args.size() == 1 ? time_from_value(vm, args[0])
                                         : local_to_utc(time_from_fields(vm, args));
  const auto date = new_instance<Date>(vm, args, vm.intrinsics.date_prototype);
  date->time = clip_time(time);
  return date;
}

Value date_now(Vm& /*vm*/, const CallArgs& /*args*/) { return Value::number(current_time()); }

Value date_parse(Vm& vm, const CallArgs& args) {
  return Value::number(parse_date(to_utf8(vm, args[0])));
}

Value date_utc(Vm& vm, const CallArgs& args) {
  return Value::number(clip_time(time_from_fields(vm, args)));
}

template <Part part>
double part_of(double time) {
  return split_time(time)[part];
}
double short_year_of(double time) { return part_of<Year>(time) - 1900; }
double minutes_behind_utc(double time) {
  return (time - utc_to_local(time)) / milliseconds_per_minute;
}

template <auto read, Zone zone>
Value date_get(Vm& vm, const CallArgs& args) {
  const double time = this_time(vm, args);
  if (std::isnan(time)) return Value::number(time);
  return Value::number(read(zone == Zone::Local ? utc_to_local(time) : time));
}

Value date_get_time(Vm& vm, const CallArgs& args) { return Value::number(this_time(vm, args)); }

// The arguments set the parts from `first` on, as many as the function's length allows.
template <Part first, Zone zone, bool takes_short_year = false>
Value date_set(Vm& vm, const CallArgs& args) {
  const double time = this_time(vm, args);
  const bool is_invalid = std::isnan(time);
  DateFields fields = split_time(is_invalid ? 0 : zone == Zone::Local ? utc_to_local(time) : time);
  const size_t count = std::clamp<size_t>(args.size(), 1, args.callee->info->length);
  for (size_t i = 0; i < count; ++i) fields[first + i] = to_number(vm, args[i]);
  if (is_invalid && first != Year) return Value::number(time);
  if (takes_short_year) fields[Year] = widen_two_digit_year(fields[Year]);
  const double joined = join_time(fields);
  return store_time(vm, args, zone == Zone::Local ? local_to_utc(joined) : joined);
}

Value date_set_time(Vm& vm, const CallArgs& args) {
  this_as<Date>(vm, args);
  return store_time(vm, args, to_number(vm, args[0]));
}

template <std::string (*format)(double)>
Value date_format(Vm& vm, const CallArgs& args) {
  const double time = this_time(vm, args);
  return new_string(vm, std::isnan(time) ? "Invalid Date" : format(time));
}

Value date_to_iso_string(Vm& vm, const CallArgs& args) {
  if (std::isnan(this_time(vm, args))) throw_range_error(vm, "Invalid time value");
  return date_format<format_iso_date>(vm, args);
}

Value date_to_json(Vm& vm, const CallArgs& args) {
  const auto object = to_object(vm, args.this_value);
  const auto time = to_primitive(vm, object, PreferredType::Number);
  if (time->is_number() && !std::isfinite(time->as_number())) return Value::null();
  return call(vm, get(vm, object, "toISOString"), object);
}

Value date_to_primitive(Vm& vm, const CallArgs& args) {
  const auto object = this_as<Object>(vm, args);
  const std::string hint = args[0]->is_string() ? to_utf8(vm, args[0]) : "";
  if (hint != "string" && hint != "default" && hint != "number") {
    throw_type_error(vm, "Invalid hint: " + describe(args[0]));
  }
  return ordinary_to_primitive(vm, object,
                               hint == "number" ? PreferredType::Number : PreferredType::String);
}

template <Part part>
void define_accessors(Builder& prototype, const std::string& name) {
  const uint32_t length = (part <= Day ? Hour : Count) - part;
  prototype.pure("get" + name, 0, date_get<part_of<part>, Zone::Local>)
      .pure("getUTC" + name, 0, date_get<part_of<part>, Zone::Utc>)
      .pure("set" + name, length, date_set<part, Zone::Local>)
      .pure("setUTC" + name, length, date_set<part, Zone::Utc>);
}

}  // namespace

void install_date(Vm& vm) {
  Builder prototype(vm, vm.intrinsics.date_prototype);
  Builder(vm, define_constructor(vm, {"Date", 7, construct_date, Purity::Pure}, prototype.target()))
      .pure("now", 0, date_now)
      .pure("parse", 1, date_parse)
      .pure("UTC", 7, date_utc);

  define_accessors<Year>(prototype, "FullYear");
  define_accessors<Month>(prototype, "Month");
  define_accessors<Day>(prototype, "Date");
  define_accessors<Hour>(prototype, "Hours");
  define_accessors<Minute>(prototype, "Minutes");
  define_accessors<Second>(prototype, "Seconds");
  define_accessors<Millisecond>(prototype, "Milliseconds");
  prototype.pure("getDay", 0, date_get<weekday_of, Zone::Local>)
      .pure("getUTCDay", 0, date_get<weekday_of, Zone::Utc>)
      .pure("getYear", 0, date_get<short_year_of, Zone::Local>)
      .pure("setYear", 1, date_set<Year, Zone::Local, true>)
      .pure("getTimezoneOffset", 0, date_get<minutes_behind_utc, Zone::Utc>)
      .pure("getTime", 0, date_get_time)
      .pure("setTime", 1, date_set_time)
      .pure("valueOf", 0, date_get_time)
      .pure("toString", 0, date_format<format_local_date>)
      .pure("toDateString", 0, date_format<format_local_day>)
      .pure("toTimeString", 0, date_format<format_local_clock>)
      .pure("toLocaleString", 0, date_format<format_american_date>)
      .pure("toLocaleDateString", 0, date_format<format_american_day>)
      .pure("toLocaleTimeString", 0, date_format<format_american_clock>)
      .pure("toUTCString", 0, date_format<format_utc_date>)
      .alias("toGMTString", "toUTCString")
      .pure("toISOString", 0, date_to_iso_string)
      .pure("toJSON", 1, date_to_json)
      .value(vm.symbols.to_primitive,
             new_native(vm, {"[Symbol.toPrimitive]", 1, date_to_primitive, Purity::Pure}),
             attribute::configurable);
}

}  // namespace demovm
