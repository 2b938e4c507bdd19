// What becomes of an exception: the client hears of it, and the program goes on.
#pragma once

#include <functional>
#include <string_view>

#include "cdp/error.h"

namespace porthole {

using Log = std::function<void(std::string_view)>;

/// A lack of memory is logged as well, since DevTools shows few errors.
inline cdp::Error to_error(const std::exception& exception, std::string_view activity,
                           const Log& log) {
  if (const auto* error = dynamic_cast<const cdp::Error*>(&exception)) return *error;
  if (!dynamic_cast<const std::bad_alloc*>(&exception)) return cdp::Error(exception.what());
  const std::string message = "Out of memory during " + std::string(activity);
  log(message);
  return cdp::Error(message);
}

/// For work that has no client to tell.
void logging_failure(const Log& log, const auto& work) noexcept {
  try {
    work();
  } catch (const std::exception& exception) {
    log(exception.what());
  }
}

}  // namespace porthole
