// Quantities as people read and type them.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace porthole::cli {

/// "512 B", "1.5 kB", "23.0 MB": powers of 1,000, as in DevTools.
std::string format_bytes(double bytes);

/// "1,234,567".
std::string format_count(std::uint64_t count);

/// "850 us", "12.5 ms", "3.20 s".
std::string format_microseconds(double microseconds);

/// "12.5%". A part of nothing is "0.0%".
std::string format_percent(double part, double whole);

/// Reads "500ms", "1.5s", "2m" or "1h". A bare number is seconds. The result is above zero.
std::optional<std::chrono::milliseconds> parse_duration(std::string_view text);

}  // namespace porthole::cli
