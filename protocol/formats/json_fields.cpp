#include "formats/json_fields.h"

#include <cmath>
#include <string>

#include "formats/byte_source.h"

namespace porthole::formats {
namespace {

using cdp::JsonKind;
using cdp::JsonValue;

/// Nothing recurses over a document, so this only needs to exceed any real call stack.
constexpr std::size_t max_depth = 10'000'000;

[[noreturn]] void fail(std::string_view name, std::string_view problem) {
  throw FormatError('"' + std::string(name) + "\" " + std::string(problem));
}

}  // namespace

cdp::JsonDocument parse_field(std::string_view text, std::string_view name) {
  try {
    return {text, max_depth};
  } catch (const cdp::JsonError& error) {
    fail(name, std::string("is not valid JSON: ") + error.what());
  }
}

JsonValue field(JsonValue object, std::string_view name) {
  const auto value = object.find(name);
  if (!value) fail(name, "is missing");
  return *value;
}

std::string_view as_string(JsonValue value, std::string_view name) {
  if (value.kind() != JsonKind::String) fail(name, "should be text");
  return value.string();
}

std::vector<JsonValue> as_array(JsonValue value, std::string_view name) {
  if (value.kind() != JsonKind::Array) fail(name, "should be a list");
  return value.children();
}

std::int64_t as_integer(JsonValue value, std::string_view name, std::int64_t min,
                        std::int64_t max) {
  if (value.kind() != JsonKind::Number) fail(name, "should be a number");
  const double number = std::round(value.number());
  if (!(number >= static_cast<double>(min) && number <= static_cast<double>(max))) {
    fail(name, "is out of range");
  }
  return static_cast<std::int64_t>(number);
}

std::vector<JsonValue> array_field(JsonValue object, std::string_view name) {
  const auto value = object.find(name);
  return value ? as_array(*value, name) : std::vector<JsonValue>();
}

}  // namespace porthole::formats
