// Runs the parser, scope analysis and code generation in turn.
#include "compiler/compiler.h"

#include "compiler/function_compiler.h"
#include "syntax/parser.h"
#include "syntax/scope_analysis.h"

namespace demovm {
namespace {

GlobalDeclaration::Kind global_kind(const syntax::Variable& variable) {
  using enum GlobalDeclaration::Kind;
  if (variable.is_lexical()) return variable.kind == syntax::VariableKind::Const ? Const : Let;
  if (variable.is_function) return Function;
  return variable.is_only_hoisted ? BlockFunction : Var;
}

}  // namespace

void compile(CompiledScript& script, const syntax::ParseOptions& options) {
  syntax::Names names;
  syntax::Arena arena;
  syntax::Function& top = *syntax::Parser(script.source, options, names, arena).parse();

  const syntax::RecursionGuard guard(options.stack_budget);
  syntax::ScopeTable scopes(names, options.goal);
  analyse_scopes(top, scopes, names, guard);

  syntax::Compilation compilation{script, names, guard};
  for (const syntax::Variable* variable : top.scope->variables) {
    if (!variable->is_global) continue;
    script.globals.push_back({global_kind(*variable), compilation.string(variable->name)});
  }
  script.globals_are_deletable = options.goal == syntax::Goal::Eval;
  script.may_redeclare = options.goal == syntax::Goal::ConsoleInput;
  syntax::FunctionCompiler(compilation, top, top).compile({});
}

}  // namespace demovm
