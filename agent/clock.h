// The two clocks that the protocol's times come from.
#pragma once

#include <chrono>

namespace porthole {

inline double epoch_ms() {
  using namespace std::chrono;
  return duration<double, std::milli>(system_clock::now().time_since_epoch()).count();
}

inline std::int64_t monotonic_us() {
  using namespace std::chrono;
  return duration_cast<microseconds>(steady_clock::now().time_since_epoch()).count();
}

}  // namespace porthole
