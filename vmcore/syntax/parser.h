// A recursive-descent parser. It reports every early error that does not depend on scopes.
#pragma once

#include <vector>

#include "syntax/arena.h"
#include "syntax/ast.h"
#include "syntax/lexer.h"
#include "syntax/parse_options.h"
#include "syntax/syntax_error.h"

namespace demovm::syntax {

class Parser {
 public:
  Parser(const Source& source, const ParseOptions& options, Names& names, Arena& arena);

  /// Returns the whole text as one function. Throws SyntaxError.
  Function* parse();

 private:
  /// Whether `in` is an operator here, which it is not in the head of a `for`.
  enum class AllowIn : bool { No, Yes };

  struct JumpTarget {
    /// Null for a loop or a switch.
    const Name* label;
    const Node* statement;
    SourcePosition body_start;
    /// What `continue` would resume.
    const Node* loop;
  };

  /// What the innermost function allows.
  struct FunctionState {
    Function* function = nullptr;
    /// The innermost function that is not an arrow.
    Function* this_function = nullptr;
    bool is_strict = false;
    bool in_parameters = false;
    bool yield_is_keyword = false;
    bool await_is_keyword = false;
    std::vector<JumpTarget> jump_targets;
  };

  // parser.cpp: tokens, nodes and errors
  bool at(TokenType type) const { return token_.type == type; }
  bool at_word(const Name* word) const { return is_word(token_, word); }
  static bool is_word(const Token& token, const Name* word);
  Token peek() { return lexer_.scan(token_.range.end); }
  void advance();
  void rewind(SourcePosition position);
  bool accept(TokenType type);
  bool accept_word(const Name* word);
  void expect(TokenType type);
  bool at_statement_end() const;
  void expect_semicolon();
  [[noreturn]] static void fail(SourceRange range, std::u16string message);
  [[noreturn]] void unexpected() const;
  [[noreturn]] void refuse(const char16_t* feature) const;
  void parse_top_level(Function& top);
  Function* parse_dynamic_function();

  template <class T>
  T* start(SourcePosition position) {
    T* node = arena_.make<T>();
    node->kind = T::node_kind;
    node->range = {position, position};
    node->position = position;
    return node;
  }

  template <class T>
  T* start() {
    return start<T>(token_.range.start);
  }

  template <class T>
  T* finish(T* node) {
    node->range.end = previous_end_;
    return node;
  }

  // parser_expressions.cpp
  Node* parse_expression(AllowIn allow_in = AllowIn::Yes);
  Node* parse_assignment(AllowIn allow_in = AllowIn::Yes);
  Node* parse_yield(AllowIn allow_in);
  Node* parse_conditional(AllowIn allow_in);
  Node* parse_binary(int lowest_precedence, AllowIn allow_in);
  Node* parse_private_in(int lowest_precedence, AllowIn allow_in);
  Node* parse_unary();
  Node* parse_await();
  void take_await();
  Node* parse_update();
  Node* parse_chain();
  Node* parse_member_expression();
  Node* parse_access(Node* base, SourcePosition first, bool is_optional);
  Node* parse_call(Node* callee, SourcePosition first, bool is_optional);
  Node* parse_new();
  Node* parse_super();
  Nodes parse_arguments();
  Node* parse_spreadable();

  // parser_literals.cpp
  Node* parse_primary();
  Node* parse_word();
  Node* parse_parenthesized();
  Node* parse_number_or_string();
  Node* parse_regexp();
  TemplateLiteral* parse_template(bool is_tagged);
  Node* parse_tagged_template(Node* tag, SourcePosition first);
  Node* parse_array();
  Node* parse_object();
  Property parse_object_property(ObjectLiteral& object);
  void parse_property_key(Property& property);
  Identifier* take_identifier(const Name* name);
  StringLiteral* take_string();

  // parser_patterns.cpp
  Identifier* parse_identifier();
  bool is_declarable(Node* node) const;
  void check_identifier(const Identifier& identifier) const;
  void check_assignable(const Identifier& identifier) const;
  Identifier* parse_binding_identifier();
  Node* parse_binding_target();
  Node* parse_binding_element();
  Node* parse_binding_rest();
  Node* parse_default(Node* target);
  Node* parse_array_binding();
  Node* parse_object_binding();
  void check_simple_target(Node* target, const char16_t* message) const;
  void check_target(Node* target, const char16_t* message) const;
  void check_pattern_element(Node* element) const;
  static void check_rest(const Node* rest, bool is_last);

  // parser_functions.cpp
  bool at_async_function();
  Function* parse_function_head();
  static void refuse_async_generator(Function& function, bool is_expression);
  Node* parse_function_expression();
  Node* parse_function_declaration();
  Node* parse_arrow(SourcePosition first, AllowIn allow_in);
  FunctionState enter_function(Function& function);
  void parse_parameters_and_body(Function& function, const Identifier* name);
  void parse_parameters(Function& function);
  void parse_function_body(Function& function, const Identifier* name);
  Nodes parse_directives_and_statements(Function& function, TokenType closer);
  bool parse_method_or_key(Property& property, const Class* owner);
  bool at_modifier(const Name* word);
  Class* parse_class(bool needs_name);
  void parse_class_body(Class& node);
  static FunctionKind constructor_kind(const Class& node);
  void gather_fields(Class& node, ClassSide& side);
  Property* parse_class_member(Class& node);
  Function* make_initializer(SourceRange range);
  Function* parse_static_block();

  // parser_statements.cpp
  Nodes parse_statements(std::vector<Node*> statements, TokenType closer);
  Node* parse_statement_or_declaration();
  Node* parse_statement();
  Node* parse_expression_or_labelled(bool allows_function);
  Node* parse_labelled(const Identifier& label, bool allows_function);
  Node* parse_sloppy_function();
  bool at_let_declaration();
  Node* parse_declaration_statement();
  Declaration* parse_declaration(AllowIn allow_in);
  static void check_initializers(const Declaration& declaration);
  Node* parse_class_declaration();
  Block* parse_block();
  Node* parse_condition(TokenType keyword);
  Node* parse_if();
  Node* parse_if_branch();
  Node* parse_while();
  Node* parse_do();
  Node* parse_for();
  Node* parse_for_each(SourcePosition first, Node* target, Iteration iteration);
  Node* parse_loop_body(const Node& loop);
  Node* parse_switch();
  Node* parse_jump();
  Node* parse_return();
  Node* parse_throw();
  Node* parse_try();

  const Source& source_;
  const ParseOptions& options_;
  Names& names_;
  Arena& arena_;
  Lexer lexer_;
  RecursionGuard guard_;
  Token token_;
  SourcePosition previous_end_ = 0;
  FunctionState state_;
  /// By position. Parameters are parsed twice, but those of arrows nested in them not four times.
  std::vector<bool> starts_arrow_;
};

}  // namespace demovm::syntax
