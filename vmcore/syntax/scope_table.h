// Records declarations and uses of names, refuses declarations that clash, and matches the two.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>

#include "syntax/parse_options.h"
#include "syntax/scope.h"

namespace demovm::syntax {

class ScopeTable {
 public:
  enum class Use : bool { Read, Write };

  ScopeTable(const Names& names, Goal goal) : names_(names), goal_(goal) {}

  Scope* current() const { return current_; }
  Scope* enter(ScopeKind kind, Function* function);
  void leave() { current_ = current_->parent; }

  // These declare in the current scope, or for `var` in its function.
  Variable* declare_var(const Identifier& name);
  Variable* declare_parameter(Identifier& name);
  Variable* declare_lexical(Identifier& name, VariableKind kind, SourcePosition ready_at);
  void declare_function(FunctionDeclaration& declaration);
  void declare_own_name(const Function& function);
  /// A captured variable that cannot be found by name.
  Variable* declare_hidden(const Name* name);
  Variable* find_here(const Name* name) const { return find(current_, name); }

  void use(Identifier& name, Use how) { references_.push_back({&name, current_, how}); }
  /// Uses `this`, `new.target` or the callee of `owner`, making its variable if need be.
  Variable* use_implicit(Function& owner, const Name* name);

  /// Call once, when everything has been declared.
  void resolve();

 private:
  using Key = std::pair<const Scope*, const Name*>;
  struct Reference {
    Identifier* name;
    Scope* scope;
    Use how;
  };
  struct BlockFunction {
    FunctionDeclaration* declaration;
    Scope* block;
  };

  Variable* find(const Scope* scope, const Name* name) const;
  Variable* add(Scope* scope, const Name* name, VariableKind kind);
  Variable* add_unlisted(Scope* scope, const Name* name, VariableKind kind);
  bool is_global(const Scope& scope, VariableKind kind) const;
  void hoist(const BlockFunction& candidate);
  Variable* look_up(Scope* scope, const Name* name);
  Variable* find_arguments(Scope& scope);
  void resolve(const Reference& reference);
  static void lay_out(Scope& scope);

  const Names& names_;
  Goal goal_;
  Scope* current_ = nullptr;
  std::deque<Scope> scopes_;
  std::deque<Variable> variables_;
  boost::unordered_flat_map<Key, Variable*> declared_;
  /// The blocks through which each `var` was hoisted.
  boost::unordered_flat_set<Key> crossed_by_var_;
  std::vector<Reference> references_;
  std::vector<BlockFunction> block_functions_;
};

}  // namespace demovm::syntax
