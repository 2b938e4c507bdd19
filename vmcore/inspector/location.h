// A function's definition, as the agent counts lines.
#pragma once

#include <porthole/types.h>

#include "compiler/bytecode.h"

namespace demovm {

inline porthole::Location definition_of(const Bytecode& function) {
  const LineAndColumn place = function.location();
  return {porthole::ScriptId{function.script->id}, place.line + 1, place.column + 1};
}

}  // namespace demovm
