// Compiles what surrounds a function's statements: its parameters, its entry and its ways out.
#include "compiler/function_compiler.h"

namespace demovm::syntax {

StringIndex Compilation::string(const Name* name) {
  if (name->id >= string_indices.size()) string_indices.resize(names.size(), no_string);
  StringIndex& index = string_indices[name->id];
  if (index == no_string) {
    index = script.strings.size();
    script.strings.emplace_back(name->text);
  }
  return index;
}

FunctionCompiler::FunctionCompiler(Compilation& compilation, Function& function,
                                   Function& this_function)
    : Assembler(compilation.script.functions.emplace_back()),
      compilation_(compilation),
      names_(compilation.names),
      function_(function),
      this_function_(this_function),
      out_(compilation.script.functions.back()) {}

FunctionCompiler::Temporaries::Temporaries(FunctionCompiler& owner, Register result)
    : Temporaries(owner) {
  if (result + 1 == mark_ && result >= owner.first_scratch_) owner.next_register_ = result;
}

Register FunctionCompiler::temporary() {
  if (next_register_ == UINT16_MAX) {
    throw SyntaxError{u"The function needs too many registers", function_.range, true};
  }
  out_.register_count = std::max<Register>(out_.register_count, next_register_ + 1);
  return next_register_++;
}

/// A register in which to build, in several steps, what ends up in `result`.
Register FunctionCompiler::scratch_for(Register result) {
  return result >= first_scratch_ ? result : temporary();
}

Register FunctionCompiler::holding(Immediate value) {
  const Register result = temporary();
  load(value, result);
  return result;
}

void FunctionCompiler::load(Immediate value, Register result) {
  emit<op::LoadImmediate>({result, value.bits()});
}

void FunctionCompiler::move(Register from, Register to) {
  if (from != to) emit<op::Move>({to, from});
}

void FunctionCompiler::jump_if_identical(Register value, Immediate to, bool expected, Label label) {
  jump<op::JumpIfIdentical>(label, {value, to.bits(), expected});
}

uint32_t FunctionCompiler::add_constant(ConstantRecipe::Kind kind, uint32_t index) {
  out_.constants.push_back({kind, index});
  return out_.constants.size() - 1;
}

uint32_t FunctionCompiler::list_constant(ConstantRecipe::Kind kind, std::vector<uint32_t> list) {
  compilation_.script.lists.push_back(std::move(list));
  return add_constant(kind, compilation_.script.lists.size() - 1);
}

uint32_t FunctionCompiler::string_constant(const Name* name) {
  const auto [entry, is_new] = string_constants_.try_emplace(name);
  if (is_new) entry->second = add_constant(ConstantRecipe::Kind::String, compilation_.string(name));
  return entry->second;
}

void FunctionCompiler::compile(const Naming& naming) {
  describe_function(naming);
  set_position(function_.position);
  for (Node* parameter : function_.parameters) {
    if (!parameter->is<Spread>()) temporary();
  }
  out_.register_count = next_register_;
  out_.parameter_count = next_register_ - fixed_register::count;

  if (function_.is_async || function_.is_generator) generator_ = temporary();
  if (function_.is_async) {
    promise_ = temporary();
    name_register(promise_, names_.intern(u"promise"));
  }
  {
    const OpenScope scope(*this, function_.scope);
    // Only so many registers are tracked, and temporaries matter most.
    out_.first_tracked = next_register_ > 32 ? next_register_ : fixed_register::count;
    if (function_.function_kind == FunctionKind::Script) {
      completion_ = temporary();
      first_scratch_ = next_register_;
    }
    bind_implicit_variables();
    if (function_.is_async || function_.function_kind == FunctionKind::DerivedConstructor) {
      compile_with_epilogue();
    } else {
      compile_body();
    }
  }
  finish();
}

void FunctionCompiler::describe_function(const Naming& naming) {
  const Name* name = function_.name ? function_.name : naming.name;
  out_.script = &compilation_.script;
  out_.name = compilation_.string(name ? name : names_.empty);
  if (!name && naming.inferred) out_.inferred_name = compilation_.string(naming.inferred);
  out_.kind = function_.function_kind;
  out_.is_strict = function_.is_strict;
  out_.is_async = function_.is_async;
  out_.is_generator = function_.is_generator;
  out_.coerces_receiver = function_.receiver && !function_.is_strict;
  out_.expected_properties = function_.assigned_properties;
  out_.range = is_class_constructor(out_.kind) ? function_.owner->range : function_.range;
  out_.position = function_.position;

  const Nodes parameters = function_.parameters;
  const auto is_optional = [](Node* node) { return node->is<Assignment>() || node->is<Spread>(); };
  out_.length = std::ranges::find_if(parameters, is_optional) - parameters.begin();
}

void FunctionCompiler::compile_body() {
  if (function_.fails_when_called) return emit<op::Fail>({Failure::AsyncGenerator});
  if (function_.function_kind == FunctionKind::BaseConstructor) {
    initialize_instance(fixed_register::receiver);
  }
  if (function_.brand) brand_receiver();
  if (completion_ && !compilation_.script.globals.empty()) emit<op::DeclareGlobals>();
  bind_arguments();
  bind_parameters();

  const bool has_own_scope = function_.body_scope != function_.scope;
  const OpenScope scope(*this, has_own_scope ? function_.body_scope : nullptr);
  if (has_own_scope) bind_body_variables();
  hoist_functions(function_.body);
  if (function_.is_generator) {
    const Temporaries temporaries(*this);
    const Register ignored = temporary();
    emit<op::NewGenerator>({generator_});
    emit<op::Start>({ignored, ignored, generator_, generator_});
  }
  if (function_.is_default_constructor && function_.owner->heritage) {
    compile_super_call(nullptr, temporary());
  }
  for (Node* statement : function_.body) compile_statement(statement);

  set_position(std::max(function_.range.end, 1U) - 1);
  if (completion_ || !controls_.empty()) {
    take_exit({}, completion_ ? *completion_ : holding(Value::undefined()));
  } else {
    emit<op::ReturnUndefined>();
  }
}

/// Copies `this` and its like to the context, if an inner function uses them.
void FunctionCompiler::bind_implicit_variables() {
  for (const Variable* variable : function_.scope->captured) {
    if (variable == function_.receiver) {
      initialize(*variable, fixed_register::receiver);
    } else if (variable->home_register) {
      initialize(*variable, *variable->home_register);
    }
  }
}

void FunctionCompiler::bind_arguments() {
  if (!function_.arguments) return;
  out_.keeps_arguments = true;
  const Temporaries temporaries(*this);
  const Register arguments = temporary();
  if (function_.has_mapped_arguments() && !function_.parameters.empty()) {
    std::vector<uint32_t> slots;
    for (Node* parameter : function_.parameters) {
      const uint32_t slot = parameter->as<Identifier>().variable->slot;
      // Of parameters with one name, only the last is aliased.
      std::ranges::replace(slots, slot, no_slot);
      slots.push_back(slot);
    }
    emit<op::NewMappedArguments>(
        {arguments, context(), list_constant(ConstantRecipe::Kind::ParameterSlots, slots)});
  } else {
    emit<op::NewArguments>({arguments, function_.has_mapped_arguments()});
  }
  initialize(*function_.arguments, arguments);
}

void FunctionCompiler::bind_parameters() {
  Register argument = fixed_register::count;
  for (Node* parameter : function_.parameters) {
    const Temporaries temporaries(*this);
    Register value = argument++;
    if (const auto* rest = parameter->try_as<Spread>()) {
      out_.keeps_arguments = true;
      value = temporary();
      emit<op::NewRest>({value});
      parameter = rest->operand;
    } else if (const auto* with_default = parameter->try_as<Assignment>()) {
      apply_default(*with_default, value);
      parameter = with_default->target;
    } else if (const auto* name = parameter->try_as<Identifier>();
               name && function_.has_simple_parameters && name->variable->home_register) {
      continue;  // It is where it belongs already.
    }
    bind_target(parameter, value, Binding::Initialize);
  }
}

/// Where the body has its own scope, a `var` starts with the value of the parameter it shadows.
void FunctionCompiler::bind_body_variables() {
  std::unordered_map<const Name*, const Variable*> parameters;
  for (const Variable* variable : function_.scope->variables) {
    if (variable->kind != VariableKind::OwnName) parameters.emplace(variable->name, variable);
  }
  for (const Variable* variable : function_.body_scope->variables) {
    if (variable->kind != VariableKind::Var) continue;
    const Temporaries temporaries(*this);
    const auto shadowed = parameters.find(variable->name);
    initialize(*variable, shadowed == parameters.end() ? holding(Value::undefined())
                                                       : read(*shadowed->second));
  }
}

/// For functions whose every `return` has more to do, beyond the reach of their `try` blocks.
void FunctionCompiler::compile_with_epilogue() {
  if (function_.is_async) emit<op::NewPromise>({promise_});
  const Cleanup epilogue = with_cleanup([&] { compile_body(); });
  bind(epilogue.exits.at(0).second);
  if (!function_.is_async) {
    emit<op::DerivedResult>({epilogue.value, epilogue.value, peek_receiver()});
    return emit<op::Return>({epilogue.value});
  }
  emit<op::Resolve>({promise_, epilogue.value});
  emit<op::Return>({promise_});
  start_handler(epilogue.covers, epilogue.value);
  emit<op::Reject>({promise_, epilogue.value});
  emit<op::Return>({promise_});
}

}  // namespace demovm::syntax
