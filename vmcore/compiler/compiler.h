// Turns source text into bytecode.
#pragma once

#include "compiler/bytecode.h"
#include "syntax/parse_options.h"

namespace demovm {

/// Fills in `script` from its source. Throws syntax::SyntaxError.
void compile(CompiledScript& script, const syntax::ParseOptions& options);

}  // namespace demovm
