// Compiles expressions: for their value, for their effects alone, or as the test of a jump.
#include <ranges>

#include "compiler/function_compiler.h"

namespace demovm::syntax {
namespace {

struct Operation {
  Opcode general;
  /// For a right operand that is a small integer literal.
  std::optional<Opcode> with_int = std::nullopt;
};

Operation operation_of(TokenType token) {
  using enum Opcode;
  switch (token) {
    case TokenType::Plus: return {Add, AddInt};
    case TokenType::Minus: return {Subtract, SubtractInt};
    case TokenType::Star: return {Multiply, MultiplyInt};
    case TokenType::Slash: return {Divide};
    case TokenType::Percent: return {Remainder, RemainderInt};
    case TokenType::StarStar: return {Power};
    case TokenType::BitAnd: return {BitAnd, BitAndInt};
    case TokenType::BitOr: return {BitOr, BitOrInt};
    case TokenType::BitXor: return {BitXor};
    case TokenType::ShiftLeft: return {ShiftLeft, ShiftLeftInt};
    case TokenType::ShiftRight: return {ShiftRight, ShiftRightInt};
    case TokenType::ShiftRightUnsigned: return {ShiftRightUnsigned, ShiftRightUnsignedInt};
    case TokenType::In: return {In};
    case TokenType::Instanceof: return {InstanceOf};
    case TokenType::Equal:
    case TokenType::NotEqual: return {JumpIfEqual, JumpIfEqualInt};
    case TokenType::Less: return {JumpIfLess, JumpIfLessInt};
    case TokenType::LessEqual: return {JumpIfLessEqual, JumpIfLessEqualInt};
    case TokenType::Greater: return {JumpIfGreater, JumpIfGreaterInt};
    case TokenType::GreaterEqual: return {JumpIfGreaterEqual, JumpIfGreaterEqualInt};
    default: return {JumpIfStrictEqual, JumpIfStrictEqualInt};
  }
}

bool is_comparison(TokenType token) {
  return token >= TokenType::Equal && token <= TokenType::GreaterEqual;
}

/// `node` and the operations down its left side that `continues` accepts, innermost last.
/// Generated code joins many thousands of terms, which is too many to recurse over.
template <class Predicate>
std::vector<Binary*> left_spine(Binary& node, Predicate continues) {
  std::vector<Binary*> spine{&node};
  while (auto* left = spine.back()->left->try_as<Binary>()) {
    if (!continues(left->operation)) break;
    spine.push_back(left);
  }
  return spine;
}

/// The operands of `a && b && c`.
std::vector<Node*> logical_operands(Binary& node) {
  const auto spine = left_spine(node, [&](TokenType inner) { return inner == node.operation; });
  std::vector<Node*> operands{spine.back()->left};
  for (Binary* link : spine | std::views::reverse) operands.push_back(link->right);
  return operands;
}

}  // namespace

void FunctionCompiler::into(Node* node, Register result, const Naming& naming) {
  compilation_.guard.check(node->position);
  set_position(node->position);
  if (const std::optional<Immediate> value = immediate_value(node)) return load(*value, result);
  switch (node->kind) {
    case NodeKind::String:
      return emit<op::LoadConstant>({result, string_constant(node->as<StringLiteral>().value)});
    case NodeKind::RegExp:
      return emit<op::NewRegExp>({result, string_constant(node->as<RegExpLiteral>().pattern),
                                  string_constant(node->as<RegExpLiteral>().flags)});
    case NodeKind::Template: return compile_template(node->as<TemplateLiteral>(), result);
    case NodeKind::TemplateObject:
      return compile_template_object(node->as<TemplateObject>(), result);
    case NodeKind::Identifier: return load_identifier(node->as<Identifier>(), result);
    case NodeKind::Array: return compile_array(*node, node->as<ArrayLiteral>().elements, result);
    case NodeKind::Object: return compile_object(node->as<ObjectLiteral>(), result);
    case NodeKind::Function: return compile_closure(node->as<Function>(), result, naming);
    case NodeKind::Class: return compile_class(node->as<Class>(), result, naming);
    case NodeKind::Member:
    case NodeKind::Index:
    case NodeKind::PrivateMember: {
      const Temporaries temporaries(*this, result);
      return load(reference(node, node->range.end), result);
    }
    case NodeKind::PrivateIn: {
      const Temporaries temporaries(*this, result);
      const Variable& name = *node->as<PrivateIn>().name->variable;
      return emit<op::HasPrivate>(
          {result, value_of(node->as<PrivateIn>().object), read(name.brand ? *name.brand : name)});
    }
    case NodeKind::Call: return compile_call(node->as<Call>(), result);
    case NodeKind::New: return compile_new(node->as<New>(), result);
    case NodeKind::SuperCall: return compile_super_call(&node->as<SuperCall>(), result);
    case NodeKind::OptionalChain:
      return compile_optional_chain(result, Value::undefined(),
                                    [&] { into(node->as<OptionalChain>().chain, result); });
    case NodeKind::Unary: return compile_unary(node->as<Unary>(), result);
    case NodeKind::Update: return compile_update(node->as<Update>(), result);
    case NodeKind::Binary: {
      auto& binary = node->as<Binary>();
      if (is_comparison(binary.operation)) return compile_boolean(node, result);
      if (is_logical(binary.operation)) return compile_logical(binary, result);
      return compile_arithmetic(binary, result);
    }
    case NodeKind::Conditional: return compile_conditional(node->as<Conditional>(), result);
    case NodeKind::Assignment: return compile_assignment(node->as<Assignment>(), result);
    case NodeKind::Sequence: {
      const Nodes expressions = node->as<Sequence>().expressions;
      for (Node* expression : expressions.first(expressions.size() - 1)) discard(expression);
      return into(expressions.back(), result);
    }
    case NodeKind::Yield: return compile_yield(node->as<Yield>(), result);
    case NodeKind::Await: {
      const Temporaries temporaries(*this);
      const Register value = value_of(node->as<Await>().operand);
      const Register outcome = scratch_for(result);
      set_position(node->position);
      await(value, outcome);
      return move(outcome, result);
    }
    default: assert(false && "not an expression");
  }
}

/// A register with the expression's value, which it keeps through the code up to `until`.
Register FunctionCompiler::value_of(Node* node, SourcePosition until) {
  // `x = y` and `++x` leave their value in x.
  Node* holder = node;
  if (auto* assignment = node->try_as<Assignment>()) holder = assignment->target;
  if (auto* update = node->try_as<Update>(); update && update->is_prefix) holder = update->target;

  const auto* name = holder->try_as<Identifier>();
  const std::optional<Register> own = holder != node ? plain_register(holder, Binding::Assign)
                                      : name         ? register_of(name->variable)
                                                     : std::nullopt;
  if (!own || name->variable->is_assigned_within({node->range.end, until})) return copy_of(node);
  if (holder == node) {
    into(node, *own);
  } else {
    discard(node);
  }
  return *own;
}

Register FunctionCompiler::copy_of(Node* node) {
  const Register result = temporary();
  into(node, result);
  return result;
}

void FunctionCompiler::discard(Node* node) {
  compilation_.guard.check(node->position);
  const Temporaries temporaries(*this);
  if (node->is<Assignment>()) {
    compile_assignment(node->as<Assignment>(), std::nullopt);
  } else if (node->is<Update>()) {
    compile_update(node->as<Update>(), std::nullopt);
  } else if (node->is<Sequence>()) {
    for (Node* expression : node->as<Sequence>().expressions) discard(expression);
  } else {
    value_of(node);
  }
}

std::optional<Immediate> FunctionCompiler::immediate_value(Node* node) const {
  if (const auto* number = node->try_as<NumberLiteral>()) return Value::number(number->value);
  if (const auto* keyword = node->try_as<KeywordLiteral>()) {
    if (keyword->word == TokenType::Null) return Value::null();
    return Value::boolean(keyword->word == TokenType::True);
  }
  if (const auto* name = node->try_as<Identifier>()) {
    if (name->name == names_.undefined && is_global(*name)) return Value::undefined();
  }
  if (const auto* unary = node->try_as<Unary>(); unary && unary->operand->is<NumberLiteral>()) {
    if (unary->operation == TokenType::Void) return Value::undefined();
    const double operand = unary->operand->as<NumberLiteral>().value;
    if (unary->operation == TokenType::Minus) return Value::number(-operand);
  }
  return std::nullopt;
}

void FunctionCompiler::compile_unary(Unary& node, Register result) {
  if (node.operation == TokenType::Delete) return compile_delete(node.operand, result);
  if (node.operation == TokenType::Void) {
    discard(node.operand);
    return load(Value::undefined(), result);
  }

  const Temporaries temporaries(*this, result);
  const auto* name = node.operand->try_as<Identifier>();
  const bool may_be_undeclared = node.operation == TokenType::Typeof && name && is_global(*name);
  const Register operand = may_be_undeclared ? temporary() : value_of(node.operand);
  if (may_be_undeclared) emit<op::PeekGlobal>({operand, string_constant(name->name)});
  set_position(node.position);
  switch (node.operation) {
    case TokenType::Typeof: return emit<op::TypeOf>({result, operand});
    case TokenType::Not: return emit<op::Not>({result, operand});
    case TokenType::Tilde: return emit<op::BitNot>({result, operand});
    case TokenType::Minus: return emit<op::Negate>({result, operand});
    default: return emit<op::ToNumber>({result, operand});
  }
}

void FunctionCompiler::compile_arithmetic(Binary& node, Register result) {
  const Temporaries temporaries(*this, result);
  const auto spine =
      left_spine(node, [](TokenType inner) { return !is_logical(inner) && !is_comparison(inner); });
  const Register first_free = next_register_;
  Register left = value_of(spine.back()->left, spine.back()->range.end);
  for (Binary* step : spine | std::views::reverse) {
    const Register outcome = step == &node ? result : first_free;
    emit_operation(step->operation, step->position, left, step->right, outcome);
    if (step != &node && next_register_ == first_free) temporary();
    left = outcome;
  }
}

void FunctionCompiler::emit_operation(TokenType operation, SourcePosition position, Register left,
                                      Node* right, Register result) {
  const Temporaries temporaries(*this);
  const auto [general, with_int] = operation_of(operation);
  const std::optional<Immediate> literal = immediate_value(right);
  if (with_int && literal && literal->is_int32()) {
    set_position(position);
    return emit(*with_int, format::BinaryInt{result, left, literal->as_int32()});
  }
  const Register operand = value_of(right);
  set_position(position);
  if (general == Opcode::InstanceOf) return emit<op::InstanceOf>({result, left, operand});
  emit(general, format::Binary{result, left, operand});
}

void FunctionCompiler::compile_logical(Binary& node, Register result) {
  const Temporaries temporaries(*this);
  const Register value = scratch_for(result);
  const Label done = new_label();
  for (Node* operand : logical_operands(node)) {
    into(operand, value);
    if (operand != node.right) short_circuit(node.operation, value, done);
  }
  bind(done);
  move(value, result);
}

/// Jumps if `value` decides the outcome of a logical operation.
void FunctionCompiler::short_circuit(TokenType operation, Register value, Label label) {
  if (operation == TokenType::Coalesce) return jump<op::JumpIfNullish>(label, {value, false});
  jump<op::JumpIfTruthy>(label, {value, operation == TokenType::Or});
}

void FunctionCompiler::compile_conditional(Conditional& node, Register result) {
  const Label otherwise = new_label();
  const Label done = new_label();
  branch(node.test, false, otherwise);
  into(node.consequent, result);
  jump(done);
  bind(otherwise);
  into(node.alternate, result);
  bind(done);
}

void FunctionCompiler::compile_boolean(Node* test, Register result) {
  const Label otherwise = new_label();
  const Label done = new_label();
  branch(test, false, otherwise);
  load(Value::boolean(true), result);
  jump(done);
  bind(otherwise);
  load(Value::boolean(false), result);
  bind(done);
}

/// Jumps if the truth of `test` is `expected`.
void FunctionCompiler::branch(Node* test, bool expected, Label label) {
  compilation_.guard.check(test->position);
  const Temporaries temporaries(*this);
  auto* binary = test->try_as<Binary>();
  if (auto* unary = test->try_as<Unary>(); unary && unary->operation == TokenType::Not) {
    branch(unary->operand, !expected, label);
  } else if (auto* keyword = test->try_as<KeywordLiteral>()) {
    if ((keyword->word == TokenType::True) == expected) jump(label);
  } else if (binary && is_comparison(binary->operation)) {
    jump_on_comparison(*binary, value_of(binary->left, test->range.end), expected, label);
  } else if (binary && is_logical(binary->operation) && binary->operation != TokenType::Coalesce) {
    branch_on_logical(*binary, expected, label);
  } else {
    jump<op::JumpIfTruthy>(label, {value_of(test), expected});
  }
}

void FunctionCompiler::branch_on_logical(Binary& node, bool expected, Label label) {
  const bool decisive = node.operation == TokenType::Or;
  const Label past = new_label();
  for (Node* operand : logical_operands(node)) {
    if (operand != node.right) branch(operand, decisive, decisive == expected ? label : past);
  }
  branch(node.right, expected, label);
  bind(past);
}

/// The left operand has been evaluated, into `left`.
void FunctionCompiler::jump_on_comparison(const Binary& node, Register left, bool expected,
                                          Label label) {
  const Temporaries temporaries(*this);
  const auto [general, with_int] = operation_of(node.operation);
  expected ^= node.operation == TokenType::NotEqual || node.operation == TokenType::StrictNotEqual;
  const std::optional<Immediate> literal = immediate_value(node.right);
  set_position(node.position);
  if (literal && literal->is_int32()) {
    jump(*with_int, label, format::CompareInt{left, literal->as_int32(), expected});
  } else if (literal && !literal->is_number() && general == Opcode::JumpIfStrictEqual) {
    jump_if_identical(left, *literal, expected, label);
  } else if (literal && literal->is_nullish() && general == Opcode::JumpIfEqual) {
    jump<op::JumpIfNullish>(label, {left, expected});
  } else {
    const Register right = value_of(node.right);
    set_position(node.position);
    jump(general, label, format::Compare{left, right, expected});
  }
}

}  // namespace demovm::syntax
