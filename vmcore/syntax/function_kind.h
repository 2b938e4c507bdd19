// The kinds of code that can run in a frame.
#pragma once

#include <cstdint>

namespace demovm {

enum class FunctionKind : uint8_t {
  /// The top level of a script or of `eval`.
  Script,
  Normal,
  Arrow,
  /// Getters and setters included.
  Method,
  /// Sets up a class's fields, or is one of its static blocks.
  Initializer,
  BaseConstructor,
  DerivedConstructor,
};

constexpr bool is_class_constructor(FunctionKind kind) {
  return kind == FunctionKind::BaseConstructor || kind == FunctionKind::DerivedConstructor;
}

}  // namespace demovm
