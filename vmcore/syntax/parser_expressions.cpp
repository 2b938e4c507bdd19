// Parses operators, from the comma down to calls and member accesses.
#include "syntax/parser.h"

namespace demovm::syntax {
namespace {

constexpr int relational_precedence = 7;

/// Higher binds tighter; 0 if the token is no binary operator.
int precedence_of(TokenType type) {
  switch (type) {
    case TokenType::Coalesce:
    case TokenType::Or: return 1;
    case TokenType::And: return 2;
    case TokenType::BitOr: return 3;
    case TokenType::BitXor: return 4;
    case TokenType::BitAnd: return 5;
    case TokenType::Equal:
    case TokenType::NotEqual:
    case TokenType::StrictEqual:
    case TokenType::StrictNotEqual: return 6;
    case TokenType::Less:
    case TokenType::Greater:
    case TokenType::LessEqual:
    case TokenType::GreaterEqual:
    case TokenType::Instanceof:
    case TokenType::In: return relational_precedence;
    case TokenType::ShiftLeft:
    case TokenType::ShiftRight:
    case TokenType::ShiftRightUnsigned: return 8;
    case TokenType::Plus:
    case TokenType::Minus: return 9;
    case TokenType::Star:
    case TokenType::Slash:
    case TokenType::Percent: return 10;
    case TokenType::StarStar: return 11;
    default: return 0;
  }
}

bool mixes_coalescing(const Binary& outer, Node* operand) {
  const auto* inner = operand->try_as<Binary>();
  return inner && !inner->is_parenthesized && is_logical(outer.operation) &&
         is_logical(inner->operation) &&
         (outer.operation == TokenType::Coalesce) != (inner->operation == TokenType::Coalesce);
}

bool is_private_access(Node* node) {
  if (auto* optional = node->try_as<OptionalChain>()) node = optional->chain;
  return node->is<PrivateMember>();
}

}  // namespace

Node* Parser::parse_expression(AllowIn allow_in) {
  const SourcePosition first = token_.range.start;
  Node* expression = parse_assignment(allow_in);
  if (!at(TokenType::Comma)) return expression;

  std::vector<Node*> expressions{expression};
  while (accept(TokenType::Comma)) expressions.push_back(parse_assignment(allow_in));
  auto* sequence = start<Sequence>(first);
  sequence->expressions = arena_.copy(expressions);
  return finish(sequence);
}

Node* Parser::parse_assignment(AllowIn allow_in) {
  if (state_.yield_is_keyword && at_word(names_.yield)) return parse_yield(allow_in);
  const SourcePosition first = token_.range.start;
  if (starts_arrow_[first]) return parse_arrow(first, allow_in);

  Node* target = parse_conditional(allow_in);
  // What looked like an expression was an arrow function's parameters.
  if (at(TokenType::Arrow)) return parse_arrow(first, allow_in);
  if (!at(TokenType::Assign) && !at(TokenType::CompoundAssign)) return target;

  constexpr const char16_t* message = u"Invalid left-hand side in assignment";
  auto* assignment = start<Assignment>(first);
  assignment->position = token_.range.start;
  assignment->target = target;
  if (at(TokenType::Assign)) {
    assignment->operation = TokenType::Assign;
    check_target(target, message);
  } else {
    assignment->operation = token_.operation;
    check_simple_target(target, message);
  }
  advance();
  assignment->value = parse_assignment(allow_in);
  return finish(assignment);
}

Node* Parser::parse_yield(AllowIn allow_in) {
  if (state_.in_parameters) fail(token_.range, u"Yield expression not allowed in formal parameter");
  guard_.check(token_.range.start);
  auto* yield = start<Yield>();
  advance();
  if (at_statement_end() || at(TokenType::RightParen) || at(TokenType::RightBracket) ||
      at(TokenType::Comma) || at(TokenType::Colon) || at(TokenType::In)) {
    return finish(yield);
  }
  yield->delegates = accept(TokenType::Star);
  yield->operand = parse_assignment(allow_in);
  return finish(yield);
}

Node* Parser::parse_conditional(AllowIn allow_in) {
  const SourcePosition first = token_.range.start;
  Node* test = parse_binary(1, allow_in);
  if (!accept(TokenType::Question)) return test;

  auto* conditional = start<Conditional>(first);
  conditional->test = test;
  conditional->consequent = parse_assignment();
  expect(TokenType::Colon);
  conditional->alternate = parse_assignment(allow_in);
  return finish(conditional);
}

Node* Parser::parse_binary(int lowest_precedence, AllowIn allow_in) {
  const SourcePosition first = token_.range.start;
  Node* left =
      at(TokenType::PrivateName) ? parse_private_in(lowest_precedence, allow_in) : parse_unary();
  for (;;) {
    const int precedence = precedence_of(token_.type);
    if (precedence < lowest_precedence || (at(TokenType::In) && allow_in == AllowIn::No)) {
      return left;
    }
    const bool is_power = at(TokenType::StarStar);
    if (is_power && !left->is_parenthesized && (left->is<Unary>() || left->is<Await>())) {
      fail(left->range, u"A unary operator before ** needs parentheses");
    }
    const SourceRange operator_range = token_.range;
    auto* binary = start<Binary>(first);
    binary->position = operator_range.start;
    binary->operation = token_.type;
    binary->left = left;
    advance();
    binary->right = parse_binary(is_power ? precedence : precedence + 1, allow_in);
    if (mixes_coalescing(*binary, left) || mixes_coalescing(*binary, binary->right)) {
      fail(operator_range, u"Mixing ?? with && or || needs parentheses");
    }
    left = finish(binary);
  }
}

Node* Parser::parse_private_in(int lowest_precedence, AllowIn allow_in) {
  if (lowest_precedence > relational_precedence || allow_in == AllowIn::No) unexpected();
  auto* test = start<PrivateIn>();
  test->name = take_identifier(token_.name);
  expect(TokenType::In);
  test->object = parse_binary(relational_precedence + 1, allow_in);
  return finish(test);
}

Node* Parser::parse_unary() {
  guard_.check(token_.range.start);
  switch (token_.type) {
    case TokenType::Not:
    case TokenType::Tilde:
    case TokenType::Plus:
    case TokenType::Minus:
    case TokenType::Typeof:
    case TokenType::Void:
    case TokenType::Delete: break;
    default:
      return state_.await_is_keyword && at_word(names_.await) ? parse_await() : parse_update();
  }
  auto* unary = start<Unary>();
  unary->operation = token_.type;
  advance();
  Node* operand = unary->operand = parse_unary();
  if (unary->operation == TokenType::Delete) {
    if (is_private_access(operand)) fail(operand->range, u"Private fields can not be deleted");
    if (state_.is_strict && is_declarable(operand)) {
      fail(operand->range, u"Delete of an unqualified identifier in strict mode.");
    }
  }
  return finish(unary);
}

Node* Parser::parse_await() {
  auto* await = start<Await>();
  take_await();
  await->operand = parse_unary();
  return finish(await);
}

void Parser::take_await() {
  Function& function = *state_.function;
  if (state_.in_parameters) fail(token_.range, u"Await expression not allowed in formal parameter");
  if (function.function_kind == FunctionKind::Script) function.is_async = true;
  if (!function.is_async) unexpected();
  advance();
}

Node* Parser::parse_update() {
  const auto at_operator = [&] { return at(TokenType::Increment) || at(TokenType::Decrement); };
  const SourcePosition first = token_.range.start;
  Node* target = at_operator() ? nullptr : parse_chain();
  if (target && (!at_operator() || token_.follows_newline)) return target;

  auto* update = start<Update>(first);
  update->operation = token_.type;
  update->is_prefix = !target;
  advance();
  update->target = target ? target : parse_unary();
  check_simple_target(update->target, u"Invalid left-hand side expression in update operation");
  return finish(update);
}

Node* Parser::parse_chain() {
  const SourcePosition first = token_.range.start;
  Node* chain = parse_member_expression();
  bool has_optional_link = false;
  for (;;) {
    const bool is_optional = accept(TokenType::QuestionDot);
    has_optional_link |= is_optional;
    if (at(TokenType::Template)) {
      if (has_optional_link) fail(token_.range, u"Invalid tagged template on optional chain");
      chain = parse_tagged_template(chain, first);
    } else if (at(TokenType::LeftParen)) {
      chain = parse_call(chain, first, is_optional);
    } else if (is_optional || at(TokenType::Dot) || at(TokenType::LeftBracket)) {
      chain = parse_access(chain, first, is_optional);
    } else {
      break;
    }
  }
  if (!has_optional_link) return chain;
  auto* optional = start<OptionalChain>(first);
  optional->chain = chain;
  return finish(optional);
}

/// A chain that stops short of its first call, as the operand of `new` does.
Node* Parser::parse_member_expression() {
  guard_.check(token_.range.start);
  const SourcePosition first = token_.range.start;
  Node* chain = at(TokenType::New) ? parse_new() : parse_primary();
  for (;;) {
    if (at(TokenType::Template)) {
      chain = parse_tagged_template(chain, first);
    } else if (at(TokenType::Dot) || at(TokenType::LeftBracket)) {
      chain = parse_access(chain, first, false);
    } else {
      return chain;
    }
  }
}

Node* Parser::parse_access(Node* base, SourcePosition first, bool is_optional) {
  const bool is_index = at(TokenType::LeftBracket);
  if (!is_index && !is_optional) expect(TokenType::Dot);
  const SourcePosition position = token_.range.start;
  Link* link = nullptr;
  if (is_index) {
    auto* index = start<Index>(first);
    advance();
    index->key = parse_expression();
    expect(TokenType::RightBracket);
    link = index;
  } else if (at(TokenType::PrivateName) && !base->is<Super>()) {
    auto* member = start<PrivateMember>(first);
    member->name = take_identifier(token_.name);
    link = member;
  } else {
    if (!token_.is_identifier_name()) unexpected();
    auto* member = start<Member>(first);
    member->name = token_.name;
    advance();
    link = member;
  }
  link->position = position;
  link->base = base;
  link->is_optional = is_optional;
  return finish(link);
}

Node* Parser::parse_call(Node* callee, SourcePosition first, bool is_optional) {
  auto* call = start<Call>(first);
  const bool is_named = callee->is<Identifier>() || callee->is<Member>();
  call->position = is_named ? callee->position : token_.range.start;
  call->base = callee;
  call->is_optional = is_optional;
  call->arguments = parse_arguments();
  return finish(call);
}

Node* Parser::parse_new() {
  const SourceRange keyword = token_.range;
  advance();
  if (accept(TokenType::Dot)) {
    if (!at_word(names_.target)) unexpected();
    if (state_.this_function->function_kind == FunctionKind::Script) {
      fail(keyword, u"new.target expression is not allowed here");
    }
    Identifier* new_target = take_identifier(names_.new_target);
    new_target->range.start = keyword.start;
    return new_target;
  }

  if (at(TokenType::Super) && peek().type == TokenType::LeftParen) unexpected();
  auto* node = start<New>(keyword.start);
  node->constructor = parse_member_expression();
  if (at(TokenType::QuestionDot)) fail(token_.range, u"Invalid optional chain from new expression");
  if (at(TokenType::LeftParen)) node->arguments = parse_arguments();
  return finish(node);
}

Node* Parser::parse_super() {
  const SourceRange keyword = token_.range;
  const FunctionKind kind = state_.this_function->function_kind;
  advance();
  if (at(TokenType::LeftParen) && kind == FunctionKind::DerivedConstructor) {
    auto* call = start<SuperCall>(keyword.start);
    call->arguments = parse_arguments();
    return finish(call);
  }
  const bool has_home = kind != FunctionKind::Script && kind != FunctionKind::Normal;
  if (!has_home || !(at(TokenType::Dot) || at(TokenType::LeftBracket))) {
    fail(keyword, u"'super' keyword unexpected here");
  }
  state_.this_function->uses_super = true;
  return finish(start<Super>(keyword.start));
}

Nodes Parser::parse_arguments() {
  std::vector<Node*> arguments;
  expect(TokenType::LeftParen);
  while (!accept(TokenType::RightParen)) {
    arguments.push_back(parse_spreadable());
    if (!at(TokenType::RightParen) && !accept(TokenType::Comma)) {
      fail(token_.range, u"missing ) after argument list");
    }
  }
  return arena_.copy(arguments);
}

Node* Parser::parse_spreadable() {
  if (!at(TokenType::Ellipsis)) return parse_assignment();
  auto* spread = start<Spread>();
  advance();
  spread->operand = parse_assignment();
  return finish(spread);
}

}  // namespace demovm::syntax
