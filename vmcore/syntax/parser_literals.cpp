// Parses primary expressions: literals, names and parentheses.
#include <utility>

#include "syntax/parser.h"

namespace demovm::syntax {

Node* Parser::parse_primary() {
  switch (token_.type) {
    case TokenType::Identifier: return parse_word();
    case TokenType::Number:
    case TokenType::String: return parse_number_or_string();
    case TokenType::This: return take_identifier(names_.receiver);
    case TokenType::LeftParen: return parse_parenthesized();
    case TokenType::LeftBracket: return parse_array();
    case TokenType::LeftBrace: return parse_object();
    case TokenType::Function: return parse_function_expression();
    case TokenType::Class: return parse_class(false);
    case TokenType::Super: return parse_super();
    case TokenType::Template: return parse_template(false);
    case TokenType::Slash: return parse_regexp();
    case TokenType::CompoundAssign:
      if (token_.operation != TokenType::Slash) unexpected();
      return parse_regexp();
    case TokenType::Null:
    case TokenType::True:
    case TokenType::False: {
      auto* literal = start<KeywordLiteral>();
      literal->word = token_.type;
      advance();
      return finish(literal);
    }
    case TokenType::Import:
    case TokenType::Export: refuse(u"ES modules (import and export)");
    default: unexpected();
  }
}

Node* Parser::parse_word() {
  if (at_async_function()) return parse_function_expression();
  if (at_word(names_.async)) {
    // Step over the `async x` of `async x => ...`, which the caller will parse again.
    const Token parameter = peek();
    if (parameter.type == TokenType::Identifier && !parameter.follows_newline &&
        lexer_.scan(parameter.range.end).type == TokenType::Arrow) {
      advance();
    }
  }
  const bool is_await = at_word(names_.await);
  Identifier* identifier = parse_identifier();
  if (is_await && at(TokenType::Identifier) && !token_.follows_newline && !at_word(names_.of)) {
    fail(identifier->range, u"await is only valid in async functions");
  }
  return identifier;
}

/// Also steps over what can only be an arrow function's parameters, such as `(a, ...b)`.
Node* Parser::parse_parenthesized() {
  auto* sequence = start<Sequence>();
  advance();
  std::vector<Node*> expressions;
  Token not_an_expression;
  do {
    if (at(TokenType::RightParen) || at(TokenType::Ellipsis)) {
      not_an_expression = token_;
      if (at(TokenType::Ellipsis)) parse_binding_rest();
      break;
    }
    expressions.push_back(parse_assignment());
  } while (accept(TokenType::Comma));
  expect(TokenType::RightParen);
  if (not_an_expression.type != TokenType::End && !at(TokenType::Arrow)) {
    token_ = not_an_expression;
    unexpected();
  }

  if (expressions.size() != 1) sequence->expressions = arena_.copy(expressions);
  Node* expression = expressions.size() == 1 ? expressions[0] : finish(sequence);
  expression->is_parenthesized = true;
  return expression;
}

Node* Parser::parse_number_or_string() {
  if (token_.is_legacy_octal && state_.is_strict) {
    fail(token_.range, u"Octal literals and escapes are not allowed in strict mode.");
  }
  if (at(TokenType::String)) return take_string();
  auto* number = start<NumberLiteral>();
  number->value = token_.number;
  advance();
  return finish(number);
}

StringLiteral* Parser::take_string() {
  auto* string = start<StringLiteral>();
  string->value = token_.name;
  advance();
  return finish(string);
}

Identifier* Parser::take_identifier(const Name* name) {
  auto* identifier = start<Identifier>();
  identifier->name = name;
  advance();
  return finish(identifier);
}

Node* Parser::parse_regexp() {
  token_ = lexer_.scan_regexp(token_);
  auto* regexp = start<RegExpLiteral>();
  regexp->pattern = token_.name;
  regexp->flags = token_.raw;
  if (options_.check_regexp) {
    if (auto problem = options_.check_regexp(regexp->pattern->text, regexp->flags->text)) {
      fail(token_.range, std::move(*problem));
    }
  }
  advance();
  return finish(regexp);
}

TemplateLiteral* Parser::parse_template(bool is_tagged) {
  auto* literal = start<TemplateLiteral>();
  std::vector<TemplatePart> parts;
  std::vector<Node*> substitutions;
  for (;;) {
    if (!token_.name && !is_tagged) fail(token_.range, u"Invalid escape sequence in template");
    parts.push_back({token_.name, token_.raw});
    const bool is_last = token_.ends_template;
    advance();
    if (is_last) break;
    substitutions.push_back(parse_expression());
    if (!at(TokenType::RightBrace)) fail(token_.range, u"Missing } in template expression");
    token_ = lexer_.scan_template_continuation(token_);
  }
  literal->parts = arena_.copy(parts);
  literal->substitutions = arena_.copy(substitutions);
  return finish(literal);
}

Node* Parser::parse_tagged_template(Node* tag, SourcePosition first) {
  auto* strings = start<TemplateObject>();
  const TemplateLiteral* literal = parse_template(true);
  strings->parts = literal->parts;
  std::vector<Node*> arguments{finish(strings)};
  arguments.insert(arguments.end(), literal->substitutions.begin(), literal->substitutions.end());

  auto* call = start<Call>(first);
  call->position = strings->position;
  call->base = tag;
  call->arguments = arena_.copy(arguments);
  return finish(call);
}

Node* Parser::parse_array() {
  auto* array = start<ArrayLiteral>();
  advance();
  std::vector<Node*> elements;
  while (!accept(TokenType::RightBracket)) {
    elements.push_back(at(TokenType::Comma) ? nullptr : parse_spreadable());
    array->has_trailing_comma = !at(TokenType::RightBracket);
    if (array->has_trailing_comma) expect(TokenType::Comma);
  }
  array->elements = arena_.copy(elements);
  return finish(array);
}

Node* Parser::parse_object() {
  auto* object = start<ObjectLiteral>();
  advance();
  std::vector<Property> properties;
  bool has_prototype = false;
  while (!accept(TokenType::RightBrace)) {
    const Property& property = properties.emplace_back(parse_object_property(*object));
    if (property.kind == PropertyKind::Prototype && std::exchange(has_prototype, true)) {
      object->pattern_only = property.key;
    }
    object->has_trailing_comma = !at(TokenType::RightBrace);
    if (object->has_trailing_comma) expect(TokenType::Comma);
  }
  object->properties = arena_.copy(properties);
  return finish(object);
}

Property Parser::parse_object_property(ObjectLiteral& object) {
  if (accept(TokenType::Ellipsis)) {
    return {.kind = PropertyKind::Spread, .value = parse_assignment()};
  }
  Property property;
  const Token first = token_;
  if (parse_method_or_key(property, nullptr)) return property;

  if (accept(TokenType::Colon)) {
    if (first.name == names_.proto) property.kind = PropertyKind::Prototype;
    property.value = parse_assignment();
    return property;
  }

  if (first.type != TokenType::Identifier) unexpected();
  token_ = first;
  property.value = parse_default(parse_identifier());
  if (property.value->is<Assignment>()) object.pattern_only = property.value;
  return property;
}

void Parser::parse_property_key(Property& property) {
  if (token_.is_identifier_name()) {
    property.key = take_string();
  } else if (at(TokenType::String) || at(TokenType::Number)) {
    property.key = parse_number_or_string();
  } else {
    expect(TokenType::LeftBracket);
    property.key = parse_assignment();
    property.is_computed = true;
    expect(TokenType::RightBracket);
  }
}

}  // namespace demovm::syntax
