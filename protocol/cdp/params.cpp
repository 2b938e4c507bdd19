// Checks and reads typed parameters.
#include "cdp/params.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "cdp/error.h"

namespace porthole::cdp {
namespace {

bool has_type(JsonValue value, Type type) {
  switch (type) {
    case Type::Boolean: return value.kind() == JsonKind::Boolean;
    case Type::Integer: return value.integer().has_value();
    case Type::Number: return value.kind() == JsonKind::Number && std::isfinite(value.number());
    case Type::String: return value.kind() == JsonKind::String;
    case Type::Object: return value.kind() == JsonKind::Object;
    case Type::Array: return value.kind() == JsonKind::Array;
  }
  return false;
}

}  // namespace

std::string_view type_name(Type type) {
  constexpr std::array names = {"boolean", "integer", "number", "string", "object", "array"};
  return names[static_cast<std::size_t>(type)];
}

Params::Params(std::optional<JsonValue> object, std::span<const Field> fields)
    : object_(object), fields_(fields) {
  for (const Field& field : fields) {
    const auto value = find(field.name);
    if (value ? has_type(*value, field.type) : field.optional) continue;
    throw Error::invalid_params(std::string(field.name) + ": " +
                                std::string(type_name(field.type)) + " value expected");
  }
}

std::optional<JsonValue> Params::find(std::string_view name) const {
  const auto value = object_ ? object_->find(name) : std::nullopt;
  // Clients in several languages write null for an option that was not given.
  return value && value->kind() != JsonKind::Null ? value : std::nullopt;
}

std::optional<JsonValue> Params::declared(std::string_view name, Type type) const {
  const auto field = std::ranges::find(fields_, name, &Field::name);
  if (field == fields_.end() || field->type != type) {
    throw std::logic_error("The method table does not declare " + std::string(name));
  }
  return find(name);
}

bool Params::flag(std::string_view name) const { return boolean(name).value_or(false); }

std::optional<bool> Params::boolean(std::string_view name) const {
  const auto value = declared(name, Type::Boolean);
  return value ? std::optional(value->boolean()) : std::nullopt;
}

std::optional<std::int64_t> Params::integer(std::string_view name) const {
  const auto value = declared(name, Type::Integer);
  return value ? value->integer() : std::nullopt;
}

std::optional<double> Params::number(std::string_view name) const {
  const auto value = declared(name, Type::Number);
  return value ? std::optional(value->number()) : std::nullopt;
}

std::optional<std::string_view> Params::string(std::string_view name) const {
  const auto value = declared(name, Type::String);
  return value ? std::optional(value->string()) : std::nullopt;
}

std::vector<JsonValue> Params::array(std::string_view name) const {
  const auto value = declared(name, Type::Array);
  return value ? value->children() : std::vector<JsonValue>{};
}

}  // namespace porthole::cdp
