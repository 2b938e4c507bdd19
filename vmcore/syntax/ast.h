// The syntax tree. Destructuring patterns reuse the nodes of the expressions that they resemble.
#pragma once

#include <cassert>
#include <span>

#include "syntax/function_kind.h"
#include "syntax/names.h"
#include "syntax/token.h"

namespace demovm::syntax {

// Scope analysis fills in the members that point to these.
struct Scope;
struct Variable;

// clang-format off
enum class NodeKind : uint8_t {
  Number, String, Keyword, RegExp, Template, TemplateObject, Identifier, Array, Object, Function,
  Class, Super, Member, Index, PrivateMember, PrivateIn, Call, New, SuperCall, OptionalChain,
  Spread, Unary, Update, Binary, Conditional, Assignment, Sequence, Yield, Await,

  Empty, ExpressionStatement, Declaration, FunctionDeclaration, Block, If, Loop, ForEach, Switch,
  Labelled, Jump, Return, Throw, Try, Field,
};
// clang-format on

struct Node {
  NodeKind kind;
  bool is_parenthesized = false;
  SourceRange range;
  /// Where a stack trace points: at an operator, or at a property's name.
  SourcePosition position = 0;

  template <class T>
  bool is() const {
    return kind == T::node_kind;
  }

  template <class T>
  T& as() {
    assert(is<T>());
    return static_cast<T&>(*this);
  }

  template <class T>
  T* try_as() {
    return is<T>() ? static_cast<T*>(this) : nullptr;
  }
};

template <NodeKind Kind>
struct NodeOf : Node {
  static constexpr NodeKind node_kind = Kind;
};

using Nodes = std::span<Node*>;

// Literals and names

struct NumberLiteral : NodeOf<NodeKind::Number> {
  double value;
};

struct StringLiteral : NodeOf<NodeKind::String> {
  const Name* value;
};

/// `null`, `true` or `false`.
struct KeywordLiteral : NodeOf<NodeKind::Keyword> {
  TokenType word;
};

struct RegExpLiteral : NodeOf<NodeKind::RegExp> {
  const Name* pattern;
  const Name* flags;
};

struct TemplatePart {
  /// Null if the part has a bad escape, which a tagged template may.
  const Name* cooked;
  const Name* raw;
};

struct TemplateLiteral : NodeOf<NodeKind::Template> {
  std::span<TemplatePart> parts;
  Nodes substitutions;
};

/// A tagged template is parsed as a Call whose first argument is this.
struct TemplateObject : NodeOf<NodeKind::TemplateObject> {
  std::span<TemplatePart> parts;
};

/// Also stands for `this`, `new.target` and private names, which are variables like any other.
struct Identifier : NodeOf<NodeKind::Identifier> {
  const Name* name;
  /// Null for a global that this script does not declare.
  Variable* variable;
};

struct ArrayLiteral : NodeOf<NodeKind::Array> {
  /// A hole is null.
  Nodes elements;
  bool has_trailing_comma;
};

enum class PropertyKind : uint8_t { Value, Method, Getter, Setter, Spread, Prototype, Field };

/// A member of an object literal, an object pattern or a class.
struct Property {
  PropertyKind kind = PropertyKind::Value;
  bool is_static = false;
  bool is_private = false;
  bool is_computed = false;
  /// A StringLiteral if the name is known, an Identifier if private, else an expression to compute.
  Node* key = nullptr;
  Node* value = nullptr;
  /// Holds a field's computed key from the class's definition to each instance's construction.
  Variable* saved_key = nullptr;
};

struct ObjectLiteral : NodeOf<NodeKind::Object> {
  std::span<Property> properties;
  bool has_trailing_comma;
  /// What makes this valid only as a pattern: the `a = 1` of `{a = 1}`, or a second `__proto__`.
  Node* pattern_only;
  /// Holds the object for methods that use `super`. Null if none does.
  Scope* scope;
};

// Functions and classes

struct Class;

struct Function : NodeOf<NodeKind::Function> {
  FunctionKind function_kind;
  bool is_async;
  bool is_generator;
  bool is_strict;
  bool has_simple_parameters;
  bool uses_super;
  /// Stands in for an async generator.
  bool fails_when_called;
  /// The constructor of a class that spells out none.
  bool is_default_constructor;
  /// An expression whose own name is a variable within it.
  bool binds_own_name;
  const Name* name;
  /// Each is a target, an Assignment that gives a target's default, or a Spread.
  Nodes parameters;
  SourcePosition body_start;
  Nodes body;

  Scope* scope;
  /// The same as `scope` unless the parameters have defaults or patterns.
  Scope* body_scope;
  // Each of these is null if the function does not use it.
  Variable* receiver;
  Variable* new_target;
  Variable* callee;
  Variable* arguments;
  /// The object whose prototype `super.x` searches.
  Variable* home;
  /// For an initializer, the brand that it gives to `this`.
  Variable* brand;
  /// For a constructor, its class.
  Class* owner;
  /// How many properties of `this` it assigns by name.
  uint32_t assigned_properties;

  bool is_arrow() const { return function_kind == FunctionKind::Arrow; }
  bool has_mapped_arguments() const { return arguments && !is_strict && has_simple_parameters; }
};

/// What a class gives either to its instances or to its constructor.
struct ClassSide {
  /// A method made up of Field statements and static blocks. Null if there is nothing to do.
  Function* initializer;
  Variable* home;
  /// The private symbol that marks objects as having this side's private methods, if it has any.
  Variable* brand;
};

struct Class : NodeOf<NodeKind::Class> {
  Identifier* name;
  Node* heritage;
  Function* constructor;
  std::span<Property*> members;
  ClassSide instance_side;
  ClassSide static_side;

  Scope* name_scope;
  Scope* body_scope;
  /// Holds the instance side's initializer for the constructor to call.
  Variable* initializer;

  ClassSide& side_of(const Property& member) {
    return member.is_static ? static_side : instance_side;
  }
};

// Other expressions

/// Only ever the object of a Member or an Index.
struct Super : NodeOf<NodeKind::Super> {};

/// A step in a chain such as `a.b[c](d)`.
struct Link : Node {
  Node* base;
  /// Follows `?.`.
  bool is_optional;
};

struct Member : Link {
  static constexpr NodeKind node_kind = NodeKind::Member;
  const Name* name;
};

struct Index : Link {
  static constexpr NodeKind node_kind = NodeKind::Index;
  Node* key;
};

struct PrivateMember : Link {
  static constexpr NodeKind node_kind = NodeKind::PrivateMember;
  Identifier* name;
};

inline bool is_property(const Node* node) {
  return node->is<Member>() || node->is<Index>() || node->is<PrivateMember>();
}

struct Call : Link {
  static constexpr NodeKind node_kind = NodeKind::Call;
  Nodes arguments;
};

/// The whole of a chain that has an optional link: what that link skips to.
struct OptionalChain : NodeOf<NodeKind::OptionalChain> {
  Node* chain;
};

struct PrivateIn : NodeOf<NodeKind::PrivateIn> {
  Identifier* name;
  Node* object;
};

struct New : NodeOf<NodeKind::New> {
  Node* constructor;
  Nodes arguments;
};

struct SuperCall : NodeOf<NodeKind::SuperCall> {
  Nodes arguments;
};

struct Spread : NodeOf<NodeKind::Spread> {
  Node* operand;
};

struct Unary : NodeOf<NodeKind::Unary> {
  TokenType operation;
  Node* operand;
};

struct Update : NodeOf<NodeKind::Update> {
  TokenType operation;
  bool is_prefix;
  Node* target;
};

constexpr bool is_logical(TokenType operation) {
  return operation == TokenType::And || operation == TokenType::Or ||
         operation == TokenType::Coalesce;
}

struct Binary : NodeOf<NodeKind::Binary> {
  TokenType operation;
  Node* left;
  Node* right;
};

struct Conditional : NodeOf<NodeKind::Conditional> {
  Node* test;
  Node* consequent;
  Node* alternate;
};

struct Assignment : NodeOf<NodeKind::Assignment> {
  /// Assign, or the binary operator of a compound assignment.
  TokenType operation;
  Node* target;
  Node* value;
};

struct Sequence : NodeOf<NodeKind::Sequence> {
  Nodes expressions;
};

struct Yield : NodeOf<NodeKind::Yield> {
  bool delegates;
  Node* operand;
};

struct Await : NodeOf<NodeKind::Await> {
  Node* operand;
};

// Statements

struct Empty : NodeOf<NodeKind::Empty> {};

struct ExpressionStatement : NodeOf<NodeKind::ExpressionStatement> {
  Node* expression;
};

enum class DeclarationKind : uint8_t { Var, Let, Const };

struct Declarator {
  Node* target;
  Node* initializer;
};

/// A class declaration is parsed as a `let` of a class expression.
struct Declaration : NodeOf<NodeKind::Declaration> {
  DeclarationKind declaration_kind;
  std::span<Declarator> declarators;
};

struct FunctionDeclaration : NodeOf<NodeKind::FunctionDeclaration> {
  Identifier* name;
  Function* function;
  /// In a block of sloppy code, the `var` that also receives the function (Annex B.3.3).
  Variable* hoisted;
};

struct Block : NodeOf<NodeKind::Block> {
  Nodes statements;
  Scope* scope;
};

struct If : NodeOf<NodeKind::If> {
  Node* test;
  Node* consequent;
  Node* alternate;
};

/// `while`, `do` and the three-part `for`. Any part but the body may be null.
struct Loop : NodeOf<NodeKind::Loop> {
  bool tests_first;
  Node* initializer;
  Node* test;
  Node* update;
  Node* body;
  Scope* scope;
};

enum class Iteration : uint8_t { In, Of, AwaitOf };

struct ForEach : NodeOf<NodeKind::ForEach> {
  Iteration iteration;
  /// A Declaration or an assignment target.
  Node* target;
  Node* subject;
  Node* body;
  Scope* scope;
};

struct SwitchCase {
  /// Null for `default`.
  Node* test;
  Nodes statements;
};

struct Switch : NodeOf<NodeKind::Switch> {
  Node* subject;
  std::span<SwitchCase> cases;
  Scope* scope;
};

struct Labelled : NodeOf<NodeKind::Labelled> {
  Node* body;
};

/// `break` or `continue`.
struct Jump : NodeOf<NodeKind::Jump> {
  bool continues;
  /// A Loop, ForEach, Switch or Labelled.
  const Node* target;
};

struct Return : NodeOf<NodeKind::Return> {
  Node* value;
};

struct Throw : NodeOf<NodeKind::Throw> {
  Node* value;
};

struct Try : NodeOf<NodeKind::Try> {
  Block* body;
  Node* parameter;
  Block* handler;
  Block* finalizer;
  Scope* parameter_scope;
};

/// Within a class's initializer, defines a field. With no key, runs the static block in `value`.
struct Field : NodeOf<NodeKind::Field> {
  Property* property;
};

}  // namespace demovm::syntax
