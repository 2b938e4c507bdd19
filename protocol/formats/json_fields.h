// Typed access to the parts of a file that are parsed whole. Each failure is a FormatError that
// names the field.
#pragma once

#include <concepts>
#include <limits>
#include <string_view>
#include <vector>

#include "cdp/json_document.h"

namespace porthole::formats {

cdp::JsonDocument parse_field(std::string_view text, std::string_view name);

cdp::JsonValue field(cdp::JsonValue object, std::string_view name);
std::string_view as_string(cdp::JsonValue value, std::string_view name);
std::vector<cdp::JsonValue> as_array(cdp::JsonValue value, std::string_view name);
/// Rounds a fraction, which some tools write for times.
std::int64_t as_integer(cdp::JsonValue value, std::string_view name, std::int64_t min,
                        std::int64_t max);

/// No more than a double holds exactly.
inline constexpr std::int64_t max_json_integer = std::int64_t{1} << 53;

template <std::integral Integer>
Integer as_integer(cdp::JsonValue value, std::string_view name) {
  using Limits = std::numeric_limits<Integer>;
  if constexpr (sizeof(Integer) < sizeof(std::int64_t)) {
    return as_integer(value, name, Limits::min(), Limits::max());
  } else {
    return as_integer(value, name, Limits::is_signed ? -max_json_integer : 0, max_json_integer);
  }
}

template <std::integral Integer>
Integer integer_field(cdp::JsonValue object, std::string_view name) {
  return as_integer<Integer>(field(object, name), name);
}

/// A list that is left out is empty.
std::vector<cdp::JsonValue> array_field(cdp::JsonValue object, std::string_view name);

}  // namespace porthole::formats
