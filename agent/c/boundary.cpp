#include "c/boundary.h"

#include <array>
#include <cstdio>

namespace {

// Like errno. It has a fixed size, since the error may be that memory has run out.
thread_local std::array<char, 1024> latest_error{};

}  // namespace

void porthole::c::set_error(const char* message) noexcept {
  std::snprintf(latest_error.data(), latest_error.size(), "%s", message);
}

const char* porthole_error() { return latest_error.data(); }
