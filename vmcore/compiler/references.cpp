// Compiles accesses to properties, and assignments to properties and variables alike.
#include <utility>

#include "compiler/function_compiler.h"

namespace demovm::syntax {
namespace {

bool is_super_property(Node* node) {
  return is_property(node) && static_cast<Link*>(node)->base->is<Super>();
}

}  // namespace

/// The registers stay as they are through the code up to `until`.
FunctionCompiler::Reference FunctionCompiler::reference(Node* node, SourcePosition until) {
  Reference result{node};
  if (!is_property(node)) return result;
  const auto& link = static_cast<Link&>(*node);
  if (link.base->is<Super>()) {
    set_position(link.base->position);
    result.receiver = read(*this_function_.receiver);
  } else {
    result.receiver = result.object = value_of(link.base, until);
    skip_if_absent(link, result.object);
  }
  if (node->is<Index>()) result.key = value_of(node->as<Index>().key, until);
  if (!link.base->is<Super>()) return result;

  if (node->is<Member>()) {
    result.key = temporary();
    emit<op::LoadConstant>({result.key, string_constant(node->as<Member>().name)});
  }
  result.object = read(*this_function_.home);
  emit<op::GetPrototype>({result.object, result.object});
  return result;
}

/// For a reference that is both read and written, whose key must be converted only once.
FunctionCompiler::Reference FunctionCompiler::reference_to_update(Node* node,
                                                                  SourcePosition until) {
  Reference result = reference(node, until);
  if (node->is<Index>() && !immediate_value(node->as<Index>().key)) {
    const Register key = scratch_for(result.key);
    emit<op::ToKeyOf>({key, result.object, std::exchange(result.key, key)});
  }
  return result;
}

void FunctionCompiler::skip_if_absent(const Link& link, Register base) {
  if (link.is_optional) jump<op::JumpIfNullish>(chain_end_, {base, true});
}

void FunctionCompiler::compile_optional_chain(Register result, Immediate if_absent,
                                              const Action& chain) {
  const Label done = new_label();
  const Label outer = std::exchange(chain_end_, new_label());
  chain();
  jump(done);
  bind(std::exchange(chain_end_, outer));
  load(if_absent, result);
  bind(done);
}

void FunctionCompiler::load(const Reference& reference, Register result) {
  Node* node = reference.node;
  if (node->is<Identifier>()) return into(node, result);
  set_position(node->position);
  if (is_super_property(node)) {
    emit<op::GetSuper>({result, reference.object, reference.key, reference.receiver});
  } else if (node->is<Member>()) {
    load_named(reference.object, node->as<Member>().name, result);
  } else if (node->is<Index>()) {
    emit<op::GetKeyed>({result, reference.object, reference.key});
  } else {
    load_private(reference, result);
  }
}

void FunctionCompiler::load_named(Register object, const Name* name, Register result) {
  emit(name == names_.length ? Opcode::GetLength : Opcode::GetNamed,
       format::GetNamed{result, object, string_constant(name)});
}

void FunctionCompiler::store(const Reference& reference, Register value, Binding binding) {
  Node* node = reference.node;
  set_position(node->position);
  if (node->is<Identifier>()) {
    store_identifier(node->as<Identifier>(), value, binding);
  } else if (is_super_property(node)) {
    emit<op::SetSuper>({reference.object, reference.key, reference.receiver, value});
  } else if (node->is<Member>()) {
    emit<op::SetNamed>({reference.object, value, string_constant(node->as<Member>().name)});
  } else if (node->is<Index>()) {
    emit<op::SetKeyed>({reference.object, reference.key, value});
  } else if (node->is<PrivateMember>()) {
    store_private(reference, value);
  } else if (node->is<ArrayLiteral>()) {
    bind_array_pattern(node->as<ArrayLiteral>(), value, binding);
  } else {
    bind_object_pattern(node->as<ObjectLiteral>(), value, binding);
  }
}

void FunctionCompiler::load_private(const Reference& reference, Register result) {
  const Temporaries temporaries(*this);
  const Variable& name = *reference.node->as<PrivateMember>().name->variable;
  if (!name.brand) return emit<op::GetPrivate>({result, reference.object, read(name)});

  const Register brand = read(*name.brand);
  emit<op::GetPrivate>({brand, reference.object, brand});
  if (name.kind == VariableKind::PrivateMethod) {
    load_variable(name, 0, result);
  } else if (name.getter) {
    call_method(read(*name.getter), reference.object, std::nullopt, result);
  } else {
    emit<op::Fail>({Failure::NoPrivateGetter});
  }
}

void FunctionCompiler::store_private(const Reference& reference, Register value) {
  const Temporaries temporaries(*this);
  const Variable& name = *reference.node->as<PrivateMember>().name->variable;
  if (!name.brand) return emit<op::SetPrivate>({reference.object, read(name), value});

  const Register brand = read(*name.brand);
  emit<op::GetPrivate>({brand, reference.object, brand});
  if (name.setter) {
    call_method(read(*name.setter), reference.object, value, brand);
  } else {
    emit<op::Fail>({Failure::NoPrivateSetter});
  }
}

void FunctionCompiler::compile_delete(Node* operand, Register result) {
  const Temporaries temporaries(*this);
  if (auto* optional = operand->try_as<OptionalChain>()) {
    compile_optional_chain(result, Value::boolean(true),
                           [&] { compile_delete(optional->chain, result); });
  } else if (is_property(operand)) {
    Reference property = reference(operand, operand->range.end);
    set_position(operand->position);
    if (is_super_property(operand)) return emit<op::Fail>({Failure::DeleteOfSuper});
    if (operand->is<Member>()) {
      property.key = temporary();
      emit<op::LoadConstant>({property.key, string_constant(operand->as<Member>().name)});
    }
    emit<op::Delete>({result, property.object, property.key});
  } else if (const auto* name = operand->try_as<Identifier>();
             !name || (name->variable && name->variable->kind == VariableKind::Hidden)) {
    discard(operand);
    load(Value::boolean(true), result);
  } else if (!is_global(*name)) {
    load(Value::boolean(false), result);
  } else {
    emit<op::DeleteGlobal>({result, string_constant(name->name)});
  }
}

void FunctionCompiler::compile_assignment(Assignment& node, std::optional<Register> result) {
  const Temporaries temporaries(*this);
  if (node.operation == TokenType::Assign) {
    return assign(node.target, node.value, Binding::Assign, result);
  }
  if (is_logical(node.operation)) {
    const Register value = result ? scratch_for(*result) : temporary();
    compile_logical_assignment(node, value);
    return move(value, result.value_or(value));
  }

  std::optional<Register> value = plain_register(node.target, Binding::Assign);
  if (value) {
    emit_operation(node.operation, node.position, value_of(node.target, node.range.end), node.value,
                   *value);
  } else {
    const Reference target = reference_to_update(node.target, node.range.end);
    value = temporary();
    load(target, *value);
    emit_operation(node.operation, node.position, *value, node.value, *value);
    store(target, *value);
  }
  if (result) move(*value, *result);
}

void FunctionCompiler::compile_logical_assignment(Assignment& node, Register result) {
  const Label done = new_label();
  const Reference target = reference_to_update(node.target, node.range.end);
  load(target, result);
  short_circuit(node.operation, result, done);
  into(node.value, result, naming_for(node.target, node.value));
  store(target, result);
  bind(done);
}

void FunctionCompiler::compile_update(Update& node, std::optional<Register> result) {
  const Temporaries temporaries(*this);
  const std::optional<Register> own = plain_register(node.target, Binding::Assign);
  const Reference target = reference_to_update(node.target, node.range.end);
  const Register value = own ? *own : temporary();
  if (!own) load(target, value);

  set_position(node.position);
  const bool increments = node.operation == TokenType::Increment;
  Register outcome = value;
  if (result && !node.is_prefix) {
    outcome = scratch_for(*result);
    emit<op::PostAdd>({outcome, value, increments ? 1 : -1});
  } else {
    emit(increments ? Opcode::Increment : Opcode::Decrement, format::Unary{value, value});
  }
  if (!own) store(target, value);
  if (result) move(outcome, *result);
}

void FunctionCompiler::assign(Node* target, Node* value, Binding binding,
                              std::optional<Register> result) {
  const Temporaries temporaries(*this);
  const Naming naming = naming_for(target, value);
  std::optional<Register> assigned = plain_register(target, binding);
  if (assigned) {
    into(value, *assigned, naming);
  } else {
    const Reference place = reference(target, value->range.end);
    // A pattern may assign the very variable that it takes apart.
    const bool is_pattern = target->is<ArrayLiteral>() || target->is<ObjectLiteral>();
    if (is_pattern || naming.name || naming.inferred) {
      assigned = temporary();
      into(value, *assigned, naming);
    } else {
      assigned = value_of(value);
    }
    store(place, *assigned, binding);
  }
  if (result) move(*assigned, *result);
}

/// Names a function after the variable it is assigned to. For profiles a property will do too, and
/// `Point.prototype.move` gives "Point.move".
Naming FunctionCompiler::naming_for(Node* target, Node* value) {
  if (!value->is<Function>() && !value->is<Class>()) return {};
  if (target->is<Identifier>() && !target->is_parenthesized) return {target->as<Identifier>().name};

  std::u16string path;
  const auto prepend = [&](const Name* name) {
    if (name == names_.prototype || name == names_.receiver) return;
    path.insert(0, path.empty() ? name->string() : name->string() + u'.');
  };
  for (; target->is<Member>(); target = target->as<Member>().base) {
    prepend(target->as<Member>().name);
  }
  if (target->is<Identifier>()) prepend(target->as<Identifier>().name);
  return {.inferred = names_.intern(path)};
}

}  // namespace demovm::syntax
