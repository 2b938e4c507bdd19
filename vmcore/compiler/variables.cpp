// Gives variables their places, and compiles reading and writing them.
#include <utility>

#include "compiler/function_compiler.h"

namespace demovm::syntax {

FunctionCompiler::OpenScope::OpenScope(FunctionCompiler& owner, Scope* scope)
    : owner_(owner),
      registers_(owner),
      outer_(owner.scope_),
      outer_first_scratch_(owner.first_scratch_),
      first_name_(owner.out_.named_registers.size()) {
  if (scope) owner.open_scope(*scope);
  end_name_ = owner.out_.named_registers.size();
}

FunctionCompiler::OpenScope::~OpenScope() {
  for (size_t i = first_name_; i < end_name_; ++i) {
    owner_.out_.named_registers[i].scope.end = owner_.offset();
  }
  owner_.scope_ = outer_;
  owner_.first_scratch_ = outer_first_scratch_;
}

void FunctionCompiler::open_scope(Scope& scope) {
  const bool is_outermost = &scope == function_.scope;
  scope.context_register = context();
  scope_ = &scope;
  if (!scope.captured.empty()) {
    std::vector<uint32_t> names;
    uint32_t var_count = 0;
    for (const Variable* variable : scope.captured) {
      names.push_back(compilation_.string(variable->name));
      var_count += variable->kind == VariableKind::Var;
    }
    const Register parent = std::exchange(scope.context_register, temporary());
    emit<op::NewContext>({scope.context_register, parent,
                          list_constant(ConstantRecipe::Kind::Names, std::move(names)), var_count});
    name_register(scope.context_register, names_.intern(u"context"));
  }

  if (is_outermost) place_incoming_variables();
  for (Variable* variable : scope.variables) {
    const bool has_place = is_outermost && variable->home_register;
    if (!has_place && !variable->is_global && !variable->is_captured) {
      variable->home_register = temporary();
      if (variable->is_used_early) load(Value::hole(), *variable->home_register);
    }
    if (variable->home_register) name_register(*variable->home_register, variable->name);
  }
  if (is_outermost || !scope.variables.empty()) first_scratch_ = next_register_;
}

/// Lets variables stay in the registers where a call puts their values.
void FunctionCompiler::place_incoming_variables() {
  const auto place = [&](Variable* variable, Register index) {
    if (!variable) return;
    const bool may_change =
        !variable->assignments.empty() || variable->is_function ||
        variable->ready_at == Variable::never ||
        (variable->kind == VariableKind::Parameter &&
         (function_.has_mapped_arguments() || !function_.has_simple_parameters));
    if (!variable->is_captured || !may_change) variable->home_register = index;
  };
  place(function_.receiver, fixed_register::receiver);
  place(function_.new_target, fixed_register::new_target);
  place(function_.callee, fixed_register::callee);
  for (Variable* variable : function_.scope->variables) {
    if (variable->kind == VariableKind::OwnName) variable->home_register = fixed_register::callee;
  }

  Register argument = fixed_register::count;
  for (Node* parameter : function_.parameters) {
    if (const auto* with_default = parameter->try_as<Assignment>())
      parameter = with_default->target;
    const auto* name = parameter->try_as<Identifier>();
    if (name && !name->variable->is_used_early) place(name->variable, argument);
    ++argument;
  }
}

void FunctionCompiler::name_register(Register index, const Name* name) {
  out_.named_registers.push_back({{offset(), UINT32_MAX}, compilation_.string(name), index});
}

/// The register that holds the innermost context.
Register FunctionCompiler::context() const {
  return scope_ ? scope_->context_register : fixed_register::context;
}

format::GetSlot FunctionCompiler::slot_of(const Variable& variable, Register value) const {
  const Scope& scope = *variable.scope;
  if (scope.function == &function_) return {value, scope.context_register, 0, variable.slot};
  const uint16_t depth = function_.scope->parent->context_depth - scope.context_depth;
  return {value, fixed_register::context, depth, variable.slot};
}

std::optional<Register> FunctionCompiler::register_of(const Variable* variable) const {
  return variable && variable->scope->function == &function_ ? variable->home_register
                                                             : std::nullopt;
}

/// The register of a target that can be set by merely writing that register.
std::optional<Register> FunctionCompiler::plain_register(Node* target, Binding binding) const {
  const auto* name = target->try_as<Identifier>();
  const Variable* variable = name ? name->variable : nullptr;
  if (!variable || variable->is_captured) return std::nullopt;
  const bool may_fail = variable->kind == VariableKind::Const ||
                        variable->kind == VariableKind::OwnName ||
                        variable->may_be_uninitialized_at(name->range.start);
  return binding == Binding::Assign && may_fail ? std::nullopt : register_of(variable);
}

void FunctionCompiler::check_initialized(const Variable& variable, Register index,
                                         SourcePosition position) {
  if (!variable.may_be_uninitialized_at(position)) return;
  emit<op::CheckInitialized>({index, string_constant(variable.name)});
}

/// A register with the variable's value: its own, if it has one.
Register FunctionCompiler::read(const Variable& variable, SourcePosition position) {
  const std::optional<Register> own = register_of(&variable);
  const Register result = own ? *own : temporary();
  load_variable(variable, position, result);
  return result;
}

void FunctionCompiler::load_variable(const Variable& variable, SourcePosition position,
                                     Register result) {
  const std::optional<Register> own = register_of(&variable);
  if (!own) return emit<op::GetSlot>(slot_of(variable, result));
  check_initialized(variable, *own, position);
  move(*own, result);
}

void FunctionCompiler::load_identifier(const Identifier& name, Register result) {
  set_position(name.position);
  if (!is_global(name)) {
    load_variable(*name.variable, name.range.start, result);
  } else {
    emit<op::GetGlobal>({result, string_constant(name.name)});
  }
}

/// `this` in a derived constructor, or the hole if `super()` has not been called.
Register FunctionCompiler::peek_receiver() {
  const Variable& receiver = *this_function_.receiver;
  if (const std::optional<Register> own = register_of(&receiver)) return *own;
  const Register result = temporary();
  emit<op::PeekSlot>(slot_of(receiver, result));
  return result;
}

void FunctionCompiler::initialize(const Variable& variable, Register value) {
  if (variable.is_global) {
    emit<op::InitGlobal>({value, string_constant(variable.name)});
  } else if (variable.is_captured) {
    const format::GetSlot place = slot_of(variable, value);
    emit<op::InitSlot>({value, place.context, place.depth, place.slot});
  } else {
    move(value, *variable.home_register);
  }
}

void FunctionCompiler::store_identifier(const Identifier& name, Register value, Binding binding) {
  const Variable* variable = name.variable;
  if (binding == Binding::Initialize) return initialize(*variable, value);
  if (is_global(name)) {
    return emit<op::SetGlobal>({value, string_constant(name.name)});
  }

  if (variable->kind == VariableKind::Const || variable->kind == VariableKind::OwnName) {
    const Temporaries temporaries(*this);
    read(*variable, name.range.start);
    if (variable->kind == VariableKind::Const || function_.is_strict) {
      emit<op::Fail>({Failure::AssignmentToConstant});
    }
  } else if (variable->is_captured) {
    const format::GetSlot place = slot_of(*variable, value);
    emit<op::SetSlot>({value, place.context, place.depth, place.slot});
  } else {
    check_initialized(*variable, *variable->home_register, name.range.start);
    move(value, *variable->home_register);
  }
}

}  // namespace demovm::syntax
