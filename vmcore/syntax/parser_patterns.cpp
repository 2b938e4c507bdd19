// Parses the names and patterns that declarations bind, and checks the targets of assignments.
#include "syntax/parser.h"

namespace demovm::syntax {
namespace {

constexpr const char16_t* bad_pattern = u"Invalid destructuring assignment target";

}  // namespace

Identifier* Parser::parse_identifier() {
  if (!at(TokenType::Identifier)) unexpected();
  Identifier* identifier = take_identifier(token_.name);
  check_identifier(*identifier);
  return identifier;
}

/// Whether `node` is an identifier as the grammar has it, which `this` and `new.target` are not.
bool Parser::is_declarable(Node* node) const {
  const auto* identifier = node->try_as<Identifier>();
  return identifier && identifier->name != names_.receiver && identifier->name != names_.new_target;
}

void Parser::check_identifier(const Identifier& identifier) const {
  const Name* name = identifier.name;
  if (state_.is_strict && name->is_reserved_in_strict_code) {
    fail(identifier.range, u"Unexpected strict mode reserved word");
  }
  if ((name == names_.yield && state_.yield_is_keyword) ||
      (name == names_.await && state_.await_is_keyword)) {
    fail(identifier.range, u"Unexpected reserved word");
  }
  if (name == names_.arguments &&
      state_.this_function->function_kind == FunctionKind::Initializer) {
    fail(identifier.range,
         u"'arguments' is not allowed in class field initializer or static initialization block");
  }
}

void Parser::check_assignable(const Identifier& identifier) const {
  if (state_.is_strict && (identifier.name == names_.eval || identifier.name == names_.arguments)) {
    fail(identifier.range, u"Unexpected eval or arguments in strict mode");
  }
}

Identifier* Parser::parse_binding_identifier() {
  Identifier* identifier = parse_identifier();
  check_assignable(*identifier);
  return identifier;
}

Node* Parser::parse_binding_target() {
  guard_.check(token_.range.start);
  if (at(TokenType::LeftBracket)) return parse_array_binding();
  if (at(TokenType::LeftBrace)) return parse_object_binding();
  return parse_binding_identifier();
}

Node* Parser::parse_binding_element() { return parse_default(parse_binding_target()); }

Node* Parser::parse_binding_rest() {
  auto* rest = start<Spread>();
  advance();
  rest->operand = parse_binding_target();
  return finish(rest);
}

Node* Parser::parse_default(Node* target) {
  if (!accept(TokenType::Assign)) return target;
  auto* assignment = start<Assignment>(target->range.start);
  assignment->operation = TokenType::Assign;
  assignment->target = target;
  assignment->value = parse_assignment();
  return finish(assignment);
}

Node* Parser::parse_array_binding() {
  auto* pattern = start<ArrayLiteral>();
  advance();
  std::vector<Node*> elements;
  while (!at(TokenType::RightBracket)) {
    if (at(TokenType::Ellipsis)) {
      elements.push_back(parse_binding_rest());
      break;
    }
    elements.push_back(at(TokenType::Comma) ? nullptr : parse_binding_element());
    if (!accept(TokenType::Comma)) break;
  }
  expect(TokenType::RightBracket);
  pattern->elements = arena_.copy(elements);
  return finish(pattern);
}

Node* Parser::parse_object_binding() {
  auto* pattern = start<ObjectLiteral>();
  advance();
  std::vector<Property> properties;
  while (!at(TokenType::RightBrace)) {
    Property& property = properties.emplace_back();
    if (accept(TokenType::Ellipsis)) {
      property = {.kind = PropertyKind::Spread, .value = parse_binding_identifier()};
      break;
    }
    const Token first = token_;
    parse_property_key(property);
    if (accept(TokenType::Colon)) {
      property.value = parse_binding_element();
    } else {
      token_ = first;
      property.value = parse_default(parse_binding_identifier());
    }
    if (!accept(TokenType::Comma)) break;
  }
  expect(TokenType::RightBrace);
  pattern->properties = arena_.copy(properties);
  return finish(pattern);
}

void Parser::check_simple_target(Node* target, const char16_t* message) const {
  if (is_declarable(target)) return check_assignable(target->as<Identifier>());
  if (!is_property(target)) fail(target->range, message);
}

/// Checks that an expression, already parsed, can be read as the target of `=`.
void Parser::check_target(Node* target, const char16_t* message) const {
  if (target->is_parenthesized) return check_simple_target(target, message);
  if (const auto* array = target->try_as<ArrayLiteral>()) {
    for (Node* element : array->elements) {
      if (element && element->is<Spread>()) {
        check_rest(element, element == array->elements.back() && !array->has_trailing_comma);
        check_target(element->as<Spread>().operand, bad_pattern);
      } else if (element) {
        check_pattern_element(element);
      }
    }
  } else if (const auto* object = target->try_as<ObjectLiteral>()) {
    for (const Property& property : object->properties) {
      if (property.kind == PropertyKind::Spread) {
        check_rest(property.value,
                   &property == &object->properties.back() && !object->has_trailing_comma);
        check_simple_target(property.value, bad_pattern);
      } else {
        check_pattern_element(property.value);
      }
    }
  } else {
    check_simple_target(target, message);
  }
}

void Parser::check_pattern_element(Node* element) const {
  const auto* with_default = element->try_as<Assignment>();
  if (!with_default || element->is_parenthesized || with_default->operation != TokenType::Assign) {
    check_target(element, bad_pattern);
  } else if (with_default->target->is<Identifier>()) {
    // Any other target was checked when its `=` was met. That of `{eval = 1}` was not.
    check_assignable(with_default->target->as<Identifier>());
  }
}

void Parser::check_rest(const Node* rest, bool is_last) {
  if (!is_last) fail(rest->range, u"Rest element must be last element");
}

}  // namespace demovm::syntax
