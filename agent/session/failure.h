// What becomes of an exception: the client hears of it, and the program goes on.
#pragma once

#include <functional>
#include <string_view>

#include "cdp/error.h"

namespace porthole {

using Log = std::function<void(std::string_view)>;

/// Gives `sink`, or stderr if that is null, one inert line at a time, and never throws.
Log safe_log(Log sink);

/// Call it from a catch block. A lack of memory is logged as well, since DevTools shows few errors.
cdp::Error current_error(std::string_view activity, const Log& log);
void log_current_exception(const Log& log) noexcept;

/// For work that has no client to tell.
void logging_failure(const Log& log, const auto& work) noexcept {
  try {
    work();
  } catch (...) {
    log_current_exception(log);
  }
}

}  // namespace porthole
