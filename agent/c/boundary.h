// What the C functions share: turning exceptions into results, and C's types into C++'s.
#pragma once

#include <porthole/porthole.h>
#include <porthole/stack.h>

#include <exception>
#include <string_view>
#include <type_traits>

namespace porthole::c {

void set_error(const char* message) noexcept;

/// Returns what `action` returns, or true if that is nothing. If it throws, sets the thread's
/// error and returns null or false.
template <typename Action>
auto attempt(Action action) noexcept {
  using Returned = std::invoke_result_t<Action>;
  using Result = std::conditional_t<std::is_void_v<Returned>, bool, Returned>;
  try {
    if constexpr (std::is_void_v<Returned>) {
      action();
      return true;
    } else {
      return action();
    }
  } catch (const std::exception& error) {
    set_error(error.what());
  } catch (...) {
    set_error("A callback threw an exception");
  }
  return Result{};
}

/// Holds the first exception of a sink that C code is feeding, until that code has returned.
class Latch {
 public:
  /// Does nothing, and returns a zero, once an action has thrown.
  template <typename Action>
  std::invoke_result_t<Action> run(Action action) noexcept {
    try {
      if (!thrown_) return action();
    } catch (...) {
      thrown_ = std::current_exception();
    }
    return std::invoke_result_t<Action>();
  }

  void rethrow() const {
    if (thrown_) std::rethrow_exception(thrown_);
  }

 private:
  std::exception_ptr thrown_;
};

inline std::string_view text_of(const char* text) { return text != nullptr ? text : ""; }

inline Location location_of(porthole_location location) {
  return {ScriptId{location.script}, location.line, location.column};
}

inline FunctionInfo function_of(const porthole_function& function) {
  return {text_of(function.name), text_of(function.url), location_of(function.definition)};
}

template <typename Options>
Options or_zeros(const Options* options) {
  return options != nullptr ? *options : Options{};
}

}  // namespace porthole::c
