// Ids travel as decimal strings.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <type_traits>

namespace porthole {

template <typename Id>
std::string to_decimal(Id id) {
  return std::to_string(static_cast<std::underlying_type_t<Id>>(id));
}

/// Empty unless all of `text` is a number that fits.
template <typename Id>
std::optional<Id> from_decimal(std::string_view text) {
  std::underlying_type_t<Id> number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return Id{number};
}

}  // namespace porthole
