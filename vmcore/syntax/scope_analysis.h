// Gives every name in a syntax tree its variable, and every block its scope.
#pragma once

#include "syntax/scope_table.h"
#include "syntax/syntax_error.h"

namespace demovm::syntax {

/// The tree points into `table` afterwards. Throws SyntaxError.
void analyse_scopes(Function& top, ScopeTable& table, Names& names, const RecursionGuard& guard);

}  // namespace demovm::syntax
