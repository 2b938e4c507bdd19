#include "session/failure.h"

#include <algorithm>
#include <cstdio>
#include <system_error>

#include "blocked_signals.h"
#include "cdp/printable.h"

namespace porthole {
namespace {

// A host may throw types of its own, which the agent can name no better than this.
constexpr const char* unknown_exception = "The runtime failed with an exception of its own";

cdp::Error memory_error(std::string_view activity, const Log& log) {
  const std::string message = "Out of memory during " + std::string(activity);
  log(message);
  return cdp::Error(message);
}

void log_to_stderr(std::string_view line) {
  const SurvivableWrites survivable;
  std::fprintf(stderr, "porthole: %.*s\n", static_cast<int>(line.size()), line.data());
}

}  // namespace

Log safe_log(Log sink) {
  return [sink = sink ? std::move(sink) : log_to_stderr](std::string_view line) noexcept {
    // A plain line is not copied, since it may say that memory has run out.
    const bool is_plain = std::ranges::all_of(line, [](char c) { return c >= ' ' && c <= '~'; });
    try {
      is_plain ? sink(line) : sink(cdp::printable(line));
    } catch (...) {
      return;  // There is nowhere left to say so.
    }
  };
}

cdp::Error current_error(std::string_view activity, const Log& log) {
  try {
    throw;
  } catch (const cdp::Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return memory_error(activity, log);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::not_enough_memory) return memory_error(activity, log);
    return cdp::Error(error.what());
  } catch (const std::exception& exception) {
    return cdp::Error(exception.what());
  } catch (...) {
    return cdp::Error(unknown_exception);
  }
}

void log_current_exception(const Log& log) noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    log("Out of memory");
  } catch (const std::exception& exception) {
    log(exception.what());
  } catch (...) {
    log(unknown_exception);
  }
}

}  // namespace porthole
