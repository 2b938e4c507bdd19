// Values as text for people, in the style of Node's util.inspect and util.format.
#pragma once

#include <span>
#include <string>

#include "runtime/string.h"

namespace demovm {

struct InspectOptions {
  double depth = 2;                  // How many levels of objects within objects are opened.
  bool brackets_bare_errors = true;  // Those whose stack has no frames.
};

// Runs no script: getters are shown, not called.
std::string inspect(Vm& vm, Handle<Value> value, InspectOptions options = {});

// What console.log prints. `arguments` are rooted.
std::string format_message(Vm& vm, std::span<const Value> arguments);

}  // namespace demovm
