// The rules for declaring and finding names.
#include "syntax/scope_table.h"

#include "syntax/syntax_error.h"

namespace demovm::syntax {
namespace {

/// Further variables of a scope go in its context, so that a frame's size stays modest.
constexpr size_t max_registers_per_scope = 1000;

[[noreturn]] void fail_redeclared(const Identifier& name) {
  throw SyntaxError{u"Identifier " + name.name->quoted() + u" has already been declared",
                    name.range};
}

bool holds_vars(const Scope& scope) { return &scope == scope.function->body_scope; }

}  // namespace

Scope* ScopeTable::enter(ScopeKind kind, Function* function) {
  return current_ = &scopes_.emplace_back(Scope{kind, current_, function});
}

Variable* ScopeTable::find(const Scope* scope, const Name* name) const {
  if (scope->variables.empty()) return nullptr;
  const auto found = declared_.find({scope, name});
  return found == declared_.end() ? nullptr : found->second;
}

Variable* ScopeTable::add(Scope* scope, const Name* name, VariableKind kind) {
  return declared_[{scope, name}] = add_unlisted(scope, name, kind);
}

Variable* ScopeTable::add_unlisted(Scope* scope, const Name* name, VariableKind kind) {
  Variable& variable = variables_.emplace_back(Variable{name, kind, scope});
  variable.is_global = is_global(*scope, kind);
  variable.is_captured = !variable.is_global && scope->variables.size() >= max_registers_per_scope;
  scope->variables.push_back(&variable);
  return &variable;
}

bool ScopeTable::is_global(const Scope& scope, VariableKind kind) const {
  if (scope.parent || goal_ == Goal::FunctionBody || kind == VariableKind::Hidden) return false;
  return goal_ != Goal::Eval || (kind == VariableKind::Var && !scope.function->is_strict);
}

Variable* ScopeTable::declare_var(const Identifier& name) {
  for (Scope* scope = current_;; scope = scope->parent) {
    Variable* existing = find(scope, name.name);
    if (existing && existing->is_lexical()) fail_redeclared(name);
    if (holds_vars(*scope)) return existing ? existing : add(scope, name.name, VariableKind::Var);
    crossed_by_var_.emplace(scope, name.name);
  }
}

Variable* ScopeTable::declare_parameter(Identifier& name) {
  name.variable = find_here(name.name);
  if (!name.variable) return name.variable = add(current_, name.name, VariableKind::Parameter);
  const Function& function = *current_->function;
  if (function.is_strict || !function.has_simple_parameters ||
      function.function_kind != FunctionKind::Normal) {
    throw SyntaxError{u"Duplicate parameter name not allowed in this context", name.range};
  }
  return name.variable;
}

Variable* ScopeTable::declare_lexical(Identifier& name, VariableKind kind,
                                      SourcePosition ready_at) {
  if (name.name == names_.let && (kind == VariableKind::Let || kind == VariableKind::Const)) {
    throw SyntaxError{u"let is disallowed as a lexically bound name", name.range};
  }
  const bool follows_parameters =
      current_->kind == ScopeKind::FunctionBody || current_->kind == ScopeKind::CatchBlock;
  if (find_here(name.name) || crossed_by_var_.contains({current_, name.name}) ||
      (follows_parameters && find(current_->parent, name.name))) {
    fail_redeclared(name);
  }
  name.variable = add(current_, name.name, kind);
  // A jump to a case can pass over a declaration.
  const bool may_be_skipped = current_->kind == ScopeKind::Switch && ready_at != 0;
  name.variable->ready_at = may_be_skipped ? Variable::never : ready_at;
  return name.variable;
}

void ScopeTable::declare_function(FunctionDeclaration& declaration) {
  Identifier& name = *declaration.name;
  if (holds_vars(*current_)) {
    name.variable = declare_var(name);
    name.variable->is_function = true;
    return;
  }
  const bool is_legacy = !current_->function->is_strict && !declaration.function->is_async &&
                         !declaration.function->is_generator;
  name.variable = find_here(name.name);
  if (!is_legacy || !name.variable || !name.variable->is_replaceable) {
    declare_lexical(name, VariableKind::BlockFunction, 0)->is_replaceable = is_legacy;
  }
  if (is_legacy) block_functions_.push_back({&declaration, current_});
}

void ScopeTable::declare_own_name(const Function& function) {
  if (function.name == names_.arguments || find(function.scope, function.name)) return;
  add(function.scope, function.name, VariableKind::OwnName);
}

Variable* ScopeTable::declare_hidden(const Name* name) {
  Variable* variable = add_unlisted(current_, name, VariableKind::Hidden);
  variable->is_captured = true;
  return variable;
}

Variable* ScopeTable::use_implicit(Function& owner, const Name* name) {
  Variable*& variable = name == names_.receiver     ? owner.receiver
                        : name == names_.new_target ? owner.new_target
                                                    : owner.callee;
  if (!variable) variable = add_unlisted(owner.scope, name, VariableKind::Hidden);
  variable->is_captured |= current_->function != &owner;
  if (name == names_.receiver && owner.function_kind == FunctionKind::DerivedConstructor) {
    variable->ready_at = Variable::never;
  }
  return variable;
}

void ScopeTable::resolve() {
  for (const BlockFunction& candidate : block_functions_) hoist(candidate);
  for (const Reference& reference : references_) resolve(reference);
  for (Scope& scope : scopes_) lay_out(scope);
}

/// A sloppy function in a block is also a `var`, unless declaring that would be an error.
void ScopeTable::hoist(const BlockFunction& candidate) {
  const Name* name = candidate.declaration->name->name;
  const Function& function = *candidate.block->function;
  if (name == names_.arguments && function.function_kind != FunctionKind::Script) return;
  for (const Scope* scope = candidate.block; scope != function.scope;) {
    scope = scope->parent;
    const Variable* other = find(scope, name);
    if (other && (other->is_lexical() || other->kind == VariableKind::Parameter)) return;
  }
  Variable* variable = find(function.body_scope, name);
  if (!variable || variable->kind == VariableKind::OwnName) {
    variable = add(function.body_scope, name, VariableKind::Var);
    variable->is_only_hoisted = true;
  }
  candidate.declaration->hoisted = variable;
}

Variable* ScopeTable::look_up(Scope* scope, const Name* name) {
  for (; scope; scope = scope->parent) {
    Variable* variable = name == names_.arguments ? find_arguments(*scope) : find(scope, name);
    if (variable) return variable;
  }
  return nullptr;
}

/// Like find(), but gives the function an arguments object if the name leads to that.
Variable* ScopeTable::find_arguments(Scope& scope) {
  Function& function = *scope.function;
  Variable* variable = find(&scope, names_.arguments);
  if (function.is_arrow() || function.function_kind == FunctionKind::Script) return variable;
  if (&scope == function.scope) {
    if (!variable) variable = add(&scope, names_.arguments, VariableKind::Var);
    if (variable->kind == VariableKind::Var) function.arguments = variable;
  } else if (variable && variable->kind == VariableKind::Var) {
    // A `var arguments` in the body starts as a copy of the one that the parameters see.
    find_arguments(*function.scope);
  }
  return variable;
}

void ScopeTable::resolve(const Reference& reference) {
  Identifier& name = *reference.name;
  Variable* variable = name.variable = look_up(reference.scope, name.name);
  if (!variable && name.name->text.starts_with('#')) {
    throw SyntaxError{
        u"Private field " + name.name->quoted() + u" must be declared in an enclosing class",
        name.range};
  }
  if (!variable || variable->is_global) return;
  variable->is_captured |= variable->scope->function != reference.scope->function;
  variable->is_used_early |= variable->may_be_uninitialized_at(name.range.start);
  if (reference.how == Use::Write) variable->assignments.push_back(name.range.start);
}

void ScopeTable::lay_out(Scope& scope) {
  for (Variable* variable : scope.variables) {
    std::ranges::sort(variable->assignments);
    variable->is_captured |=
        variable->kind == VariableKind::Parameter && scope.function->has_mapped_arguments();
    if (variable->is_captured) scope.captured.push_back(variable);
  }
  std::ranges::stable_partition(
      scope.captured, [](const Variable* variable) { return variable->kind == VariableKind::Var; });
  for (uint32_t slot = 0; slot < scope.captured.size(); ++slot) scope.captured[slot]->slot = slot;
  scope.context_depth = (scope.parent ? scope.parent->context_depth : 0) + !scope.captured.empty();
}

}  // namespace demovm::syntax
