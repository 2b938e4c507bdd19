// The parser's entry point, its token stream and its errors.
#include "syntax/parser.h"

namespace demovm::syntax {

Parser::Parser(const Source& source, const ParseOptions& options, Names& names, Arena& arena)
    : source_(source),
      options_(options),
      names_(names),
      arena_(arena),
      lexer_(source, names),
      guard_(options.stack_budget),
      starts_arrow_(source.text().size() + 1) {}

Function* Parser::parse() {
  auto* top = start<Function>(0);
  top->function_kind =
      options_.goal == Goal::FunctionBody ? FunctionKind::Normal : FunctionKind::Script;
  top->has_simple_parameters = true;
  enter_function(*top);
  state_.await_is_keyword = options_.goal == Goal::ConsoleInput;
  rewind(0);
  if (options_.goal == Goal::DynamicFunction) {
    auto* statement = start<ExpressionStatement>();
    statement->expression = parse_dynamic_function();
    top->body = arena_.copy(std::vector<Node*>{finish(statement)});
  } else {
    parse_top_level(*top);
  }
  if (!at(TokenType::End)) unexpected();
  top->range.end = token_.range.end;
  return top;
}

void Parser::parse_top_level(Function& top) {
  std::vector<Node*> parameters;
  for (const std::u16string& name : options_.parameters) {
    auto* parameter = start<Identifier>(0);
    parameter->name = names_.intern(name);
    parameters.push_back(parameter);
  }
  top.parameters = arena_.copy(parameters);
  top.body = parse_directives_and_statements(top, TokenType::End);
}

Function* Parser::parse_dynamic_function() {
  Function* function = parse_function_head();
  function->name = parse_binding_identifier()->name;
  parse_parameters_and_body(*function, nullptr);
  if (function->body_start != options_.body_start) {
    fail(function->range, u"Arg string terminates parameters early");
  }
  return function;
}

bool Parser::is_word(const Token& token, const Name* word) {
  return token.type == TokenType::Identifier && token.name == word && !token.has_escape;
}

void Parser::advance() { rewind(token_.range.end); }

void Parser::rewind(SourcePosition position) {
  previous_end_ = position;
  token_ = lexer_.scan(position);
}

bool Parser::accept(TokenType type) {
  if (!at(type)) return false;
  advance();
  return true;
}

bool Parser::accept_word(const Name* word) { return at_word(word) && accept(token_.type); }

void Parser::expect(TokenType type) {
  if (!accept(type)) unexpected();
}

/// Whether a semicolon is here, or would be inserted if the statement could not go on.
bool Parser::at_statement_end() const {
  return at(TokenType::Semicolon) || at(TokenType::RightBrace) || at(TokenType::End) ||
         token_.follows_newline;
}

void Parser::expect_semicolon() {
  if (!at_statement_end()) unexpected();
  accept(TokenType::Semicolon);
}

void Parser::fail(SourceRange range, std::u16string message) {
  throw SyntaxError{std::move(message), range};
}

void Parser::unexpected() const {
  const SourceRange range = token_.range;
  switch (token_.type) {
    case TokenType::End: fail(range, u"Unexpected end of input");
    case TokenType::Number: fail(range, u"Unexpected number");
    case TokenType::String: fail(range, u"Unexpected string");
    case TokenType::Template: fail(range, u"Unexpected template string");
    case TokenType::EscapedKeyword: fail(range, u"Keyword must not contain escaped characters");
    case TokenType::Identifier: fail(range, u"Unexpected identifier " + token_.name->quoted());
    default: fail(range, u"Unexpected token '" + std::u16string(source_.text(range)) + u'\'');
  }
}

void Parser::refuse(const char16_t* feature) const {
  fail(token_.range, feature + std::u16string(u" are not supported"));
}

}  // namespace demovm::syntax
