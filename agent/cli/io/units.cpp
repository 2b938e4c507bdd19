#include "cli/io/units.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <utility>

namespace porthole::cli {

std::string format_bytes(double bytes) {
  if (std::abs(bytes) < 999.5) return fmt::format("{:.0f} B", bytes);
  for (const char* unit : {"kB", "MB", "GB"}) {
    bytes /= 1000;
    if (std::abs(bytes) < 999.95) return fmt::format("{:.1f} {}", bytes, unit);
  }
  return fmt::format("{:.1f} TB", bytes / 1000);
}

std::string format_count(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string format_microseconds(double microseconds) {
  if (microseconds < 999.5) return fmt::format("{:.0f} us", microseconds);
  if (microseconds < 999'950) return fmt::format("{:.1f} ms", microseconds / 1e3);
  return fmt::format("{:.2f} s", microseconds / 1e6);
}

std::string format_percent(double part, double whole) {
  return fmt::format("{:.1f}%", whole > 0 ? 100 * part / whole : 0.0);
}

std::optional<std::chrono::milliseconds> parse_duration(std::string_view text) {
  constexpr std::pair<std::string_view, double> units[] = {
      {"ms", 1}, {"s", 1e3}, {"", 1e3}, {"m", 60e3}, {"min", 60e3}, {"h", 3600e3}};
  constexpr double one_year = 365 * 24 * 3600e3;

  double number = 0;
  const char* number_end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  const std::string_view suffix = text.substr(number_end - text.data());
  for (const auto& [unit, scale] : units) {
    const double milliseconds = number * scale;
    if (suffix == unit && milliseconds >= 1 && milliseconds <= one_year) {
      return std::chrono::milliseconds(std::llround(milliseconds));
    }
  }
  return std::nullopt;
}

}  // namespace porthole::cli
