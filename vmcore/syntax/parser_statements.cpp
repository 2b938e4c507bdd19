// Parses statements and declarations, and matches `break` and `continue` with their targets.
#include <algorithm>
#include <utility>

#include "syntax/parser.h"

namespace demovm::syntax {

/// Adds to `statements` until `closer`, which it leaves for the caller.
Nodes Parser::parse_statements(std::vector<Node*> statements, TokenType closer) {
  while (!at(closer)) statements.push_back(parse_statement_or_declaration());
  return arena_.copy(statements);
}

Node* Parser::parse_statement_or_declaration() {
  guard_.check(token_.range.start);
  if (at(TokenType::Function) || at_async_function()) return parse_function_declaration();
  if (at(TokenType::Class)) return parse_class_declaration();
  if (at(TokenType::Const) || at_let_declaration()) return parse_declaration_statement();
  return at(TokenType::Identifier) ? parse_expression_or_labelled(true) : parse_statement();
}

Node* Parser::parse_statement() {
  guard_.check(token_.range.start);
  switch (token_.type) {
    case TokenType::LeftBrace: return parse_block();
    case TokenType::Var: return parse_declaration_statement();
    case TokenType::If: return parse_if();
    case TokenType::While: return parse_while();
    case TokenType::Do: return parse_do();
    case TokenType::For: return parse_for();
    case TokenType::Switch: return parse_switch();
    case TokenType::Break:
    case TokenType::Continue: return parse_jump();
    case TokenType::Return: return parse_return();
    case TokenType::Throw: return parse_throw();
    case TokenType::Try: return parse_try();
    case TokenType::With: refuse(u"'with' statements");
    case TokenType::Debugger:
    case TokenType::Semicolon: {
      auto* empty = start<Empty>();
      accept(TokenType::Debugger);
      expect_semicolon();
      return finish(empty);
    }
    default: break;
  }
  if (at(TokenType::Function) || at(TokenType::Class) || at_async_function() ||
      (at_word(names_.let) && peek().type == TokenType::LeftBracket)) {
    fail(token_.range, u"A declaration cannot appear in a single-statement context");
  }
  return parse_expression_or_labelled(false);
}

Node* Parser::parse_expression_or_labelled(bool allows_function) {
  const SourcePosition first = token_.range.start;
  Node* expression = parse_expression();
  if (is_declarable(expression) && !expression->is_parenthesized && accept(TokenType::Colon)) {
    return parse_labelled(expression->as<Identifier>(), allows_function);
  }
  auto* statement = start<ExpressionStatement>(first);
  statement->expression = expression;
  expect_semicolon();
  return finish(statement);
}

Node* Parser::parse_labelled(const Identifier& label, bool allows_function) {
  auto& targets = state_.jump_targets;
  if (std::ranges::find(targets, label.name, &JumpTarget::label) != targets.end()) {
    fail(label.range, u"Label " + label.name->quoted() + u" has already been declared");
  }
  if (allows_function && at(TokenType::Function)) return parse_sloppy_function();

  auto* labelled = start<Labelled>(label.range.start);
  targets.push_back({label.name, labelled, token_.range.start});
  guard_.check(token_.range.start);
  const bool may_be_label = at(TokenType::Identifier) && peek().type == TokenType::Colon;
  labelled->body = may_be_label ? parse_expression_or_labelled(allows_function) : parse_statement();
  targets.pop_back();
  // Nothing can jump out of a function, so its labels are dropped and it is hoisted as usual.
  return labelled->body->is<FunctionDeclaration>() ? labelled->body : finish(labelled);
}

/// A function after a label or as the branch of an `if`, which Annex B allows.
Node* Parser::parse_sloppy_function() {
  if (state_.is_strict || peek().type == TokenType::Star) {
    fail(token_.range, u"This function can only be declared at top level or inside a block");
  }
  return parse_function_declaration();
}

bool Parser::at_let_declaration() {
  if (!at_word(names_.let)) return false;
  const TokenType next = peek().type;
  return next == TokenType::Identifier || next == TokenType::LeftBracket ||
         next == TokenType::LeftBrace;
}

Node* Parser::parse_declaration_statement() {
  Declaration* declaration = parse_declaration(AllowIn::Yes);
  check_initializers(*declaration);
  expect_semicolon();
  return declaration;
}

Declaration* Parser::parse_declaration(AllowIn allow_in) {
  auto* declaration = start<Declaration>();
  declaration->declaration_kind = at(TokenType::Var)     ? DeclarationKind::Var
                                  : at(TokenType::Const) ? DeclarationKind::Const
                                                         : DeclarationKind::Let;
  advance();
  std::vector<Declarator> declarators;
  do {
    Node* target = parse_binding_target();
    declarators.push_back(
        {target, accept(TokenType::Assign) ? parse_assignment(allow_in) : nullptr});
  } while (accept(TokenType::Comma));
  declaration->declarators = arena_.copy(declarators);
  return finish(declaration);
}

void Parser::check_initializers(const Declaration& declaration) {
  for (const auto& [target, initializer] : declaration.declarators) {
    if (initializer) continue;
    if (!target->is<Identifier>()) {
      fail(target->range, u"Missing initializer in destructuring declaration");
    }
    if (declaration.declaration_kind == DeclarationKind::Const) {
      fail(target->range, u"Missing initializer in const declaration");
    }
  }
}

Node* Parser::parse_class_declaration() {
  auto* declaration = start<Declaration>();
  declaration->declaration_kind = DeclarationKind::Let;
  Class* node = parse_class(true);
  // The class's name is two variables: this one, and a constant within the class.
  auto* outer_name = arena_.make<Identifier>();
  *outer_name = *node->name;
  declaration->declarators = arena_.copy(std::vector<Declarator>{{outer_name, node}});
  return finish(declaration);
}

Block* Parser::parse_block() {
  auto* block = start<Block>();
  expect(TokenType::LeftBrace);
  block->statements = parse_statements({}, TokenType::RightBrace);
  advance();
  return finish(block);
}

/// Parses a keyword and the parenthesized expression after it.
Node* Parser::parse_condition(TokenType keyword) {
  expect(keyword);
  expect(TokenType::LeftParen);
  Node* condition = parse_expression();
  expect(TokenType::RightParen);
  return condition;
}

Node* Parser::parse_if() {
  auto* statement = start<If>();
  statement->test = parse_condition(TokenType::If);
  statement->consequent = parse_if_branch();
  if (accept(TokenType::Else)) statement->alternate = parse_if_branch();
  return finish(statement);
}

Node* Parser::parse_if_branch() {
  if (!at(TokenType::Function)) return parse_statement();
  auto* block = start<Block>();
  block->statements = arena_.copy(std::vector<Node*>{parse_sloppy_function()});
  return finish(block);
}

Node* Parser::parse_while() {
  auto* loop = start<Loop>();
  loop->tests_first = true;
  loop->test = parse_condition(TokenType::While);
  loop->body = parse_loop_body(*loop);
  return finish(loop);
}

Node* Parser::parse_do() {
  auto* loop = start<Loop>();
  advance();
  loop->body = parse_loop_body(*loop);
  loop->test = parse_condition(TokenType::While);
  accept(TokenType::Semicolon);
  return finish(loop);
}

Node* Parser::parse_for() {
  const SourcePosition first = token_.range.start;
  advance();
  const bool awaits = state_.await_is_keyword && at_word(names_.await);
  if (awaits) take_await();
  expect(TokenType::LeftParen);

  const Token head_start = token_;
  Node* head = nullptr;
  if (at(TokenType::Var) || at(TokenType::Const) || at_let_declaration()) {
    head = parse_declaration(AllowIn::No);
  } else if (!at(TokenType::Semicolon)) {
    head = parse_expression(AllowIn::No);
  }

  if (at_word(names_.of)) {
    const bool is_ambiguous =
        is_word(head_start, names_.let)
            ? !head->is<Declaration>()
            : is_word(head_start, names_.async) && head->is<Identifier>() && !awaits;
    if (is_ambiguous) fail(head_start.range, u"The target of a for-of loop may not start so");
    return parse_for_each(first, head, awaits ? Iteration::AwaitOf : Iteration::Of);
  }
  if (awaits) unexpected();
  if (at(TokenType::In)) return parse_for_each(first, head, Iteration::In);

  if (head && head->is<Declaration>()) check_initializers(head->as<Declaration>());
  auto* loop = start<Loop>(first);
  loop->tests_first = true;
  loop->initializer = head;
  expect(TokenType::Semicolon);
  if (!at(TokenType::Semicolon)) loop->test = parse_expression();
  expect(TokenType::Semicolon);
  if (!at(TokenType::RightParen)) loop->update = parse_expression();
  expect(TokenType::RightParen);
  loop->body = parse_loop_body(*loop);
  return finish(loop);
}

Node* Parser::parse_for_each(SourcePosition first, Node* target, Iteration iteration) {
  if (const auto* declaration = target->try_as<Declaration>()) {
    const Declarator& declarator = declaration->declarators[0];
    const bool may_initialize = iteration == Iteration::In && !state_.is_strict &&
                                declaration->declaration_kind == DeclarationKind::Var &&
                                declarator.target->is<Identifier>();
    if (declaration->declarators.size() > 1 || (declarator.initializer && !may_initialize)) {
      fail(target->range, u"This loop must declare a single binding, without an initializer");
    }
  } else {
    check_target(target, u"Invalid left-hand side in for-loop");
  }
  auto* loop = start<ForEach>(first);
  loop->iteration = iteration;
  loop->target = target;
  advance();
  loop->subject = iteration == Iteration::In ? parse_expression() : parse_assignment();
  expect(TokenType::RightParen);
  loop->body = parse_loop_body(*loop);
  return finish(loop);
}

Node* Parser::parse_loop_body(const Node& loop) {
  auto& targets = state_.jump_targets;
  SourcePosition labelled = loop.range.start;
  for (auto target = targets.rbegin(); target != targets.rend(); ++target) {
    if (!target->label || target->body_start != labelled) break;
    target->loop = &loop;
    labelled = target->statement->range.start;
  }
  targets.push_back({.statement = &loop, .loop = &loop});
  Node* body = parse_statement();
  targets.pop_back();
  return body;
}

Node* Parser::parse_switch() {
  auto* statement = start<Switch>();
  statement->subject = parse_condition(TokenType::Switch);
  expect(TokenType::LeftBrace);
  state_.jump_targets.push_back({.statement = statement});
  std::vector<SwitchCase> cases;
  bool has_default = false;
  while (!accept(TokenType::RightBrace)) {
    Node* test = nullptr;
    if (accept(TokenType::Case)) {
      test = parse_expression();
    } else if (at(TokenType::Default) && std::exchange(has_default, true)) {
      fail(token_.range, u"More than one default clause in switch statement");
    } else {
      expect(TokenType::Default);
    }
    expect(TokenType::Colon);
    std::vector<Node*> statements;
    while (!at(TokenType::Case) && !at(TokenType::Default) && !at(TokenType::RightBrace)) {
      statements.push_back(parse_statement_or_declaration());
    }
    cases.push_back({test, arena_.copy(statements)});
  }
  state_.jump_targets.pop_back();
  statement->cases = arena_.copy(cases);
  return finish(statement);
}

Node* Parser::parse_jump() {
  auto* jump = start<Jump>();
  jump->continues = at(TokenType::Continue);
  advance();
  const Name* label = at_statement_end() ? nullptr : parse_identifier()->name;
  finish(jump);

  const auto& targets = state_.jump_targets;
  const auto found = std::find_if(targets.rbegin(), targets.rend(), [&](const JumpTarget& target) {
    return target.label == label && (label || target.loop || !jump->continues);
  });
  if (found != targets.rend()) {
    jump->target = jump->continues ? found->loop : found->statement;
  } else if (label) {
    fail(jump->range, u"Undefined label " + label->quoted());
  }
  if (!jump->target) {
    fail(jump->range, jump->continues ? u"Illegal continue statement" : u"Illegal break statement");
  }
  expect_semicolon();
  return jump;
}

Node* Parser::parse_return() {
  const FunctionKind kind = state_.function->function_kind;
  if (kind == FunctionKind::Script || kind == FunctionKind::Initializer) {
    fail(token_.range, u"Illegal return statement");
  }
  auto* statement = start<Return>();
  advance();
  if (!at_statement_end()) statement->value = parse_expression();
  expect_semicolon();
  return finish(statement);
}

Node* Parser::parse_throw() {
  auto* statement = start<Throw>();
  const SourceRange keyword = token_.range;
  advance();
  if (token_.follows_newline) fail(keyword, u"Illegal newline after throw");
  statement->value = parse_expression();
  expect_semicolon();
  return finish(statement);
}

Node* Parser::parse_try() {
  auto* statement = start<Try>();
  advance();
  statement->body = parse_block();
  if (accept(TokenType::Catch)) {
    if (accept(TokenType::LeftParen)) {
      statement->parameter = parse_binding_target();
      expect(TokenType::RightParen);
    }
    statement->handler = parse_block();
  } else if (!at(TokenType::Finally)) {
    fail(token_.range, u"Missing catch or finally after try");
  }
  if (accept(TokenType::Finally)) statement->finalizer = parse_block();
  return finish(statement);
}

}  // namespace demovm::syntax
