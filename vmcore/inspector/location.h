// Places in scripts, as the agent counts lines.
#pragma once

#include <porthole/types.h>

#include "compiler/bytecode.h"

namespace demovm {

inline porthole::Location location_in(const CompiledScript& script, LineAndColumn place) {
  return {porthole::ScriptId{script.id}, place.line + 1, place.column + 1};
}

inline porthole::Location location_in(const CompiledScript& script, SourcePosition position) {
  return location_in(script, script.source.locate(position));
}

inline porthole::Location definition_of(const Bytecode& function) {
  return location_in(*function.script, function.location());
}

}  // namespace demovm
