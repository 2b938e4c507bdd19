// A request's parameters, checked against the fields that its method declares.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "cdp/json_document.h"

namespace porthole::cdp {

enum class Type : std::uint8_t { Boolean, Integer, Number, String, Object, Array };

/// The type's name in the protocol's schema.
std::string_view type_name(Type type);

/// A parameter or a result.
struct Field {
  std::string_view name;
  Type type;
  bool optional = false;
};

constexpr Field required(std::string_view name, Type type) { return {name, type, false}; }
constexpr Field optional(std::string_view name, Type type) { return {name, type, true}; }

/// A required field is always there, so `*params.string("name")` is safe. Reading a field that was
/// not declared with that type is a bug, and throws std::logic_error.
class Params {
 public:
  Params() = default;
  /// Throws an InvalidParams error for a missing or mistyped field. Unknown members are ignored.
  Params(std::optional<JsonValue> object, std::span<const Field> fields);

  /// False if absent.
  bool flag(std::string_view name) const;
  std::optional<bool> boolean(std::string_view name) const;
  std::optional<std::int64_t> integer(std::string_view name) const;
  std::optional<double> number(std::string_view name) const;
  std::optional<std::string_view> string(std::string_view name) const;
  /// Empty if absent.
  std::vector<JsonValue> array(std::string_view name) const;

 private:
  std::optional<JsonValue> find(std::string_view name) const;
  std::optional<JsonValue> declared(std::string_view name, Type type) const;

  std::optional<JsonValue> object_;
  std::span<const Field> fields_;
};

}  // namespace porthole::cdp
