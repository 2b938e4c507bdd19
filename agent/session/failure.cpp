// A host may throw types of its own, which the agent can name no better than this.
#include "session/failure.h"

#include <system_error>

namespace porthole {
namespace {

constexpr const char* unknown_exception = "The runtime failed with an exception of its own";

cdp::Error out_of_memory(std::string_view activity, const Log& log) {
  const std::string message = "Out of memory during " + std::string(activity);
  log(message);
  return cdp::Error(message);
}

}  // namespace

cdp::Error current_error(std::string_view activity, const Log& log) {
  try {
    throw;
  } catch (const cdp::Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return out_of_memory(activity, log);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::not_enough_memory) return out_of_memory(activity, log);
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
  } catch (const std::exception& exception) {
    log(exception.what());
  } catch (...) {
    log(unknown_exception);
  }
}

}  // namespace porthole
