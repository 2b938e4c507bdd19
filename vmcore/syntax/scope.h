// Scopes and variables, as scope analysis finds them.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "syntax/ast.h"

namespace demovm::syntax {

enum class VariableKind : uint8_t {
  Var,
  Parameter,
  /// A lone name in `catch (...)`, which a `var` may repeat.
  CatchParameter,
  /// The name of a function expression, within that function.
  OwnName,
  /// `this`, a class's home object, and others that no script declares.
  Hidden,
  // These are lexical: nothing else in their scope may have their name.
  Let,
  Const,
  BlockFunction,
  /// Holds a private symbol.
  PrivateField,
  /// Holds the method.
  PrivateMethod,
  /// Holds nothing: see `getter` and `setter`.
  PrivateAccessor,
};

struct Variable {
  static constexpr SourcePosition never = UINT32_MAX;

  bool is_lexical() const { return kind >= VariableKind::Let; }
  bool may_be_uninitialized_at(SourcePosition position) const { return position < ready_at; }
  bool is_assigned_within(SourceRange range) const {
    const auto first = std::ranges::lower_bound(assignments, range.start);
    return first != assignments.end() && *first < range.end;
  }

  const Name* name;
  VariableKind kind;
  Scope* scope;
  /// Lives on the global object or among the global lexicals, and is found by name.
  bool is_global = false;
  /// Lives in its scope's context rather than in a register.
  bool is_captured = false;
  /// Its own function may use it before its declaration has run.
  bool is_used_early = false;
  /// The declaration of a function gives it its first value.
  bool is_function = false;
  /// Exists only because a function was declared in a block.
  bool is_only_hoisted = false;
  /// Another sloppy function in the same block may take its name.
  bool is_replaceable = false;
  /// Code of its own function that lies after this position runs after its initialisation.
  SourcePosition ready_at = 0;
  std::vector<SourcePosition> assignments;

  // For private methods and accessors.
  Variable* brand = nullptr;
  Variable* getter = nullptr;
  Variable* setter = nullptr;

  /// Its place in the context, if it is captured.
  uint32_t slot = 0;
  /// Set by the compiler. A captured variable that never changes may have one too.
  std::optional<uint16_t> home_register;
};

inline bool is_global(const Identifier& name) { return !name.variable || name.variable->is_global; }

enum class ScopeKind : uint8_t { Function, FunctionBody, Block, CatchBlock, Switch };

struct Scope {
  ScopeKind kind;
  Scope* parent;
  Function* function;
  std::vector<Variable*> variables;
  /// By slot, `var`s first. If there are none, the scope has no context.
  std::vector<Variable*> captured;
  /// How many contexts enclose code in this scope.
  uint32_t context_depth = 0;
  /// Set by the compiler: holds the innermost of those contexts.
  uint16_t context_register = 0;
};

}  // namespace demovm::syntax
