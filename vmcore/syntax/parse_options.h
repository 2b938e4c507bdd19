// Says what a text is to be parsed as.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "syntax/source.h"

namespace demovm::syntax {

enum class Goal {
  Script,
  /// A script that may use `await` at its top level, as typed into a console.
  ConsoleInput,
  /// A script whose `let`, `const` and `class` declarations stay its own.
  Eval,
  /// The body of a function with `ParseOptions::parameters`, such as a CommonJS module.
  FunctionBody,
  /// The one function that the `Function` constructor has put together.
  DynamicFunction,
};

struct ParseOptions {
  Goal goal = Goal::Script;
  std::vector<std::u16string> parameters;
  /// Where a DynamicFunction's body must open, so that its parameters cannot reach into it.
  SourcePosition body_start = 0;
  /// Bytes of the machine's stack that nested code may use.
  size_t stack_budget = size_t{1} << 20;
  /// Returns what is wrong with a regular expression, given its pattern and flags.
  std::function<std::optional<std::u16string>(std::u16string_view, std::u16string_view)>
      check_regexp;
};

}  // namespace demovm::syntax
