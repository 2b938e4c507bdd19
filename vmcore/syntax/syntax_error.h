// How the parser and the compiler reject a script.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "syntax/source.h"

namespace demovm::syntax {

/// Thrown for the first fault found.
struct SyntaxError {
  std::u16string message;
  SourceRange range;
  /// The script may be valid, but is beyond a limit. Scripts see this as a RangeError.
  bool exceeds_limit = false;
};

/// Turns nesting that would overflow the machine's stack into an error.
class RecursionGuard {
 public:
  /// Allows `budget` bytes of stack below the caller's frame.
  explicit RecursionGuard(size_t budget) : lowest_(stack_position() - budget) {}

  void check(SourcePosition position) const {
    if (stack_position() >= lowest_) return;
    throw SyntaxError{u"Maximum call stack size exceeded: the code is nested too deeply",
                      {position, position + 1},
                      true};
  }

 private:
  static uintptr_t stack_position() {
    return reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  }

  uintptr_t lowest_;
};

}  // namespace demovm::syntax
