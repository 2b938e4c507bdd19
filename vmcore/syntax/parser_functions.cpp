// Parses functions, methods and classes.
#include <algorithm>
#include <utility>

#include "syntax/parser.h"

namespace demovm::syntax {
namespace {

/// The name of a class member, unless it is computed or private.
const Name* literal_name(const Property& member) {
  const auto* key = member.key->try_as<StringLiteral>();
  return key && !member.is_computed ? key->value : nullptr;
}

}  // namespace

bool Parser::at_async_function() {
  if (!at_word(names_.async)) return false;
  const Token next = peek();
  return next.type == TokenType::Function && !next.follows_newline;
}

/// Parses `async function*`, or as much of it as is there.
Function* Parser::parse_function_head() {
  auto* function = start<Function>();
  function->function_kind = FunctionKind::Normal;
  function->is_async = accept_word(names_.async);
  expect(TokenType::Function);
  function->is_generator = accept(TokenType::Star);
  return function;
}

/// An empty async generator expression is refused only when it is called: many libraries have one
/// just to get at its constructor.
void Parser::refuse_async_generator(Function& function, bool is_expression) {
  if (!function.is_async || !function.is_generator) return;
  if (!is_expression || !function.body.empty()) {
    fail({function.range.start, function.position}, u"async generators are not supported");
  }
  function.is_async = false;
  function.fails_when_called = true;
}

Node* Parser::parse_function_expression() {
  Function* function = parse_function_head();
  const Identifier* name = nullptr;
  if (!at(TokenType::LeftParen)) {
    // The name is the function's own variable, so the function decides which words are reserved.
    FunctionState outer = enter_function(*function);
    name = parse_binding_identifier();
    state_ = std::move(outer);
    function->name = name->name;
    function->binds_own_name = true;
  }
  parse_parameters_and_body(*function, name);
  refuse_async_generator(*function, true);
  return function;
}

Node* Parser::parse_function_declaration() {
  auto* declaration = start<FunctionDeclaration>();
  declaration->function = parse_function_head();
  if (at(TokenType::LeftParen)) fail(token_.range, u"Function statements require a function name");
  declaration->name = parse_binding_identifier();
  declaration->function->name = declaration->name->name;
  parse_parameters_and_body(*declaration->function, declaration->name);
  refuse_async_generator(*declaration->function, false);
  return finish(declaration);
}

Node* Parser::parse_arrow(SourcePosition first, AllowIn allow_in) {
  guard_.check(first);
  starts_arrow_[first] = true;
  rewind(first);
  auto* arrow = start<Function>();
  arrow->function_kind = FunctionKind::Arrow;
  if (at_word(names_.async)) {
    const Token next = peek();
    arrow->is_async = next.type != TokenType::Arrow && !next.follows_newline;
    if (arrow->is_async) advance();
  }

  FunctionState outer = enter_function(*arrow);
  state_.yield_is_keyword = outer.yield_is_keyword;
  state_.await_is_keyword |= outer.await_is_keyword;
  if (at(TokenType::LeftParen)) {
    parse_parameters(*arrow);
  } else {
    arrow->parameters = arena_.copy(std::vector<Node*>{parse_binding_identifier()});
    arrow->has_simple_parameters = true;
  }
  if (!at(TokenType::Arrow) || token_.follows_newline) {
    fail({first, previous_end_}, u"Malformed arrow function parameter list");
  }
  advance();

  state_.yield_is_keyword = false;
  state_.await_is_keyword = arrow->is_async;
  if (at(TokenType::LeftBrace)) {
    parse_function_body(*arrow, nullptr);
  } else {
    auto* result = start<Return>();
    arrow->body_start = result->position;
    result->value = parse_assignment(allow_in);
    arrow->body = arena_.copy(std::vector<Node*>{finish(result)});
  }
  state_ = std::move(outer);
  return finish(arrow);
}

/// Returns the state to go back to.
Parser::FunctionState Parser::enter_function(Function& function) {
  function.is_strict = state_.is_strict;
  return std::exchange(state_,
                       {.function = &function,
                        .this_function = function.is_arrow() ? state_.this_function : &function,
                        .is_strict = state_.is_strict,
                        .yield_is_keyword = function.is_generator,
                        .await_is_keyword = function.is_async});
}

void Parser::parse_parameters_and_body(Function& function, const Identifier* name) {
  FunctionState outer = enter_function(function);
  parse_parameters(function);
  parse_function_body(function, name);
  state_ = std::move(outer);
  finish(&function);
}

void Parser::parse_parameters(Function& function) {
  state_.in_parameters = true;
  function.position = token_.range.start;
  expect(TokenType::LeftParen);
  std::vector<Node*> parameters;
  while (!at(TokenType::RightParen)) {
    if (at(TokenType::Ellipsis)) {
      parameters.push_back(parse_binding_rest());
      break;
    }
    parameters.push_back(parse_binding_element());
    if (!accept(TokenType::Comma)) break;
  }
  expect(TokenType::RightParen);
  function.parameters = arena_.copy(parameters);
  function.has_simple_parameters = std::ranges::all_of(parameters, &Node::is<Identifier>);
  state_.in_parameters = false;
}

void Parser::parse_function_body(Function& function, const Identifier* name) {
  const bool was_strict = state_.is_strict;
  function.body_start = token_.range.start;
  expect(TokenType::LeftBrace);
  function.body = parse_directives_and_statements(function, TokenType::RightBrace);
  expect(TokenType::RightBrace);
  if (was_strict || !function.is_strict) return;

  // "use strict" reaches back to names that were parsed before it was seen.
  state_.await_is_keyword = false;
  const auto check_again = [&](const Identifier& identifier) {
    check_identifier(identifier);
    check_assignable(identifier);
  };
  if (name) check_again(*name);
  for (Node* parameter : function.parameters) check_again(parameter->as<Identifier>());
}

Nodes Parser::parse_directives_and_statements(Function& function, TokenType closer) {
  std::vector<Node*> statements;
  bool saw_octal_escape = false;
  while (at(TokenType::String)) {
    const Token directive = token_;
    statements.push_back(parse_statement());
    if (!statements.back()->as<ExpressionStatement>().expression->is<StringLiteral>()) break;
    saw_octal_escape |= directive.is_legacy_octal;
    if (directive.name->text != u"use strict" || directive.has_escape) continue;

    if (!function.has_simple_parameters) {
      fail(directive.range,
           u"Illegal 'use strict' directive in function with non-simple parameter list");
    }
    if (saw_octal_escape) fail(directive.range, u"Octal escapes are not allowed in strict mode.");
    function.is_strict = state_.is_strict = true;
  }
  return parse_statements(std::move(statements), closer);
}

/// Whether `word` is here as a modifier, rather than as the name of a property.
bool Parser::at_modifier(const Name* word) {
  if (!at_word(word)) return false;
  const Token next = peek();
  if (word == names_.async && next.follows_newline) return false;
  switch (next.type) {
    case TokenType::String:
    case TokenType::Number:
    case TokenType::PrivateName:
    case TokenType::LeftBracket: return true;
    case TokenType::Star: return word == names_.async || word == names_.static_word;
    case TokenType::LeftBrace: return word == names_.static_word;
    default: return next.is_identifier_name();
  }
}

/// Parses a key, and returns true if it is a method's and the method has been parsed too.
bool Parser::parse_method_or_key(Property& property, const Class* owner) {
  Function head{};
  head.range.start = token_.range.start;
  PropertyKind kind = PropertyKind::Method;
  if (at_modifier(names_.get) || at_modifier(names_.set)) {
    kind = at_word(names_.get) ? PropertyKind::Getter : PropertyKind::Setter;
    advance();
  } else {
    head.is_async = at_modifier(names_.async) && accept_word(names_.async);
    head.is_generator = accept(TokenType::Star);
  }
  const bool has_modifier = token_.range.start != head.range.start;

  property.is_private = owner && at(TokenType::PrivateName);
  if (!property.is_private) {
    parse_property_key(property);
  } else if (token_.name->text == u"#constructor") {
    fail(token_.range, u"Classes may not have a private member named '#constructor'");
  } else {
    property.key = take_identifier(token_.name);
  }
  if (!has_modifier && !at(TokenType::LeftParen)) return false;

  auto* method = start<Function>(head.range.start);
  method->function_kind = FunctionKind::Method;
  method->is_async = head.is_async;
  method->is_generator = head.is_generator;
  if (owner && !property.is_static && literal_name(property) == names_.constructor) {
    if (has_modifier) fail(property.key->range, u"Class constructor must be a plain method");
    method->function_kind = constructor_kind(*owner);
  }
  parse_parameters_and_body(*method, nullptr);
  refuse_async_generator(*method, false);
  property.kind = kind;
  property.value = method;

  const Nodes parameters = method->parameters;
  if (kind == PropertyKind::Getter && !parameters.empty()) {
    fail(property.key->range, u"Getter must not have any formal parameters.");
  }
  if (kind == PropertyKind::Setter && (parameters.size() != 1 || parameters[0]->is<Spread>())) {
    fail(property.key->range, u"Setter must have exactly one formal parameter.");
  }
  return true;
}

FunctionKind Parser::constructor_kind(const Class& node) {
  return node.heritage ? FunctionKind::DerivedConstructor : FunctionKind::BaseConstructor;
}

Class* Parser::parse_class(bool needs_name) {
  const bool was_strict = std::exchange(state_.is_strict, true);
  auto* node = start<Class>();
  advance();
  if (needs_name || at(TokenType::Identifier)) node->name = parse_binding_identifier();
  if (accept(TokenType::Extends)) node->heritage = parse_chain();
  parse_class_body(*node);
  state_.is_strict = was_strict;
  finish(node);

  if (!node->constructor) {
    node->constructor = make_initializer(node->range);
    node->constructor->function_kind = constructor_kind(*node);
    node->constructor->is_default_constructor = true;
  }
  node->constructor->owner = node;
  return node;
}

void Parser::parse_class_body(Class& node) {
  node.instance_side.initializer = make_initializer(node.range);
  node.static_side.initializer = make_initializer(node.range);
  std::vector<Property*> members;
  expect(TokenType::LeftBrace);
  while (!accept(TokenType::RightBrace)) {
    if (accept(TokenType::Semicolon)) continue;
    Property* member = parse_class_member(node);
    auto* method = member->kind == PropertyKind::Method ? &member->value->as<Function>() : nullptr;
    if (!method || !is_class_constructor(method->function_kind)) {
      members.push_back(member);
    } else if (std::exchange(node.constructor, method)) {
      fail(member->key->range, u"A class may only have one constructor");
    }
  }
  node.members = arena_.copy(members);
  gather_fields(node, node.instance_side);
  gather_fields(node, node.static_side);
}

/// Gives a side's initializer its body, or drops it if it would have nothing to do.
void Parser::gather_fields(Class& node, ClassSide& side) {
  std::vector<Node*> fields;
  bool needs_brand = false;
  for (Property* member : node.members) {
    if (&node.side_of(*member) != &side) continue;
    if (member->kind != PropertyKind::Field) {
      needs_brand |= member->is_private;
      continue;
    }
    auto* field = start<Field>((member->key ? member->key : member->value)->range.start);
    field->property = member;
    fields.push_back(field);
  }
  finish(side.initializer)->body = arena_.copy(fields);
  if (fields.empty() && !needs_brand) side.initializer = nullptr;
}

Property* Parser::parse_class_member(Class& node) {
  auto* member = arena_.make<Property>();
  member->kind = PropertyKind::Field;
  member->is_static = at_modifier(names_.static_word) && accept_word(names_.static_word);
  if (member->is_static && at(TokenType::LeftBrace)) {
    member->value = parse_static_block();
    return member;
  }

  const bool is_method = parse_method_or_key(*member, &node);
  const Name* name = literal_name(*member);
  if (member->is_static && name == names_.prototype) {
    fail(member->key->range, u"Classes may not have a static property named 'prototype'");
  }
  if (is_method) return member;

  if (name == names_.constructor) {
    fail(member->key->range, u"Classes may not have a field named 'constructor'");
  }
  if (accept(TokenType::Assign)) {
    FunctionState outer = enter_function(*node.side_of(*member).initializer);
    member->value = parse_assignment();
    state_ = std::move(outer);
  }
  expect_semicolon();
  return member;
}

Function* Parser::make_initializer(SourceRange range) {
  auto* function = start<Function>(range.start);
  function->range = range;
  function->function_kind = FunctionKind::Initializer;
  function->is_strict = true;
  function->has_simple_parameters = true;
  return function;
}

Function* Parser::parse_static_block() {
  Function* block = make_initializer(token_.range);
  FunctionState outer = enter_function(*block);
  state_.await_is_keyword = true;
  parse_function_body(*block, nullptr);
  state_ = std::move(outer);
  return finish(block);
}

}  // namespace demovm::syntax
