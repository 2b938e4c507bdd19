// Walks the syntax tree, telling a ScopeTable of each scope, declaration and use.
#include "syntax/scope_analysis.h"

#include <utility>

namespace demovm::syntax {
namespace {

using Use = ScopeTable::Use;

class Analyser {
 public:
  Analyser(ScopeTable& table, Names& names, const RecursionGuard& guard)
      : table_(table), names_(names), guard_(guard) {}

  void visit_function(Function& function) {
    Function* const outer = this_function_;
    if (!function.is_arrow()) this_function_ = &function;
    function.body_scope = function.scope = table_.enter(ScopeKind::Function, &function);
    for (Node* parameter : function.parameters) {
      visit_pattern(parameter, [&](Identifier& name) {
        table_.declare_parameter(name)->ready_at = parameter->range.end;
      });
    }
    if (function.function_kind == FunctionKind::DerivedConstructor) use_implicit(names_.receiver);
    if (function.is_default_constructor) use_for_super_call();

    if (!function.has_simple_parameters) function.body_scope = enter(ScopeKind::FunctionBody);
    visit(function.body);
    if (!function.has_simple_parameters) table_.leave();
    if (function.binds_own_name) table_.declare_own_name(function);
    table_.leave();
    this_function_ = outer;
  }

 private:
  Scope* enter(ScopeKind kind = ScopeKind::Block) {
    return table_.enter(kind, table_.current()->function);
  }

  Variable* use_implicit(const Name* name) { return table_.use_implicit(*this_function_, name); }

  void use_for_super_call() {
    for (const Name* name : {names_.receiver, names_.new_target, names_.callee}) use_implicit(name);
  }

  void visit(Nodes nodes) {
    for (Node* node : nodes) visit(node);
  }

  void visit(std::initializer_list<Node*> nodes) {
    for (Node* node : nodes) visit(node);
  }

  void visit(Node* node) {
    if (!node) return;
    guard_.check(node->position);
    switch (node->kind) {
      case NodeKind::Number:
      case NodeKind::String:
      case NodeKind::Keyword:
      case NodeKind::RegExp:
      case NodeKind::TemplateObject:
      case NodeKind::Empty:
      case NodeKind::Jump: return;
      case NodeKind::Template: return visit(node->as<TemplateLiteral>().substitutions);
      case NodeKind::Identifier: return visit_identifier(node->as<Identifier>());
      case NodeKind::Array: return visit(node->as<ArrayLiteral>().elements);
      case NodeKind::Object: return visit_object(node->as<ObjectLiteral>());
      case NodeKind::Function: return visit_function(node->as<Function>());
      case NodeKind::Class: return visit_class(node->as<Class>());
      case NodeKind::Super: use_implicit(names_.receiver); return;
      case NodeKind::Member: return visit(node->as<Member>().base);
      case NodeKind::Index: return visit({node->as<Index>().base, node->as<Index>().key});
      case NodeKind::PrivateMember:
        return visit({node->as<PrivateMember>().base, node->as<PrivateMember>().name});
      case NodeKind::PrivateIn:
        return visit({node->as<PrivateIn>().name, node->as<PrivateIn>().object});
      case NodeKind::Call: visit(node->as<Call>().base); return visit(node->as<Call>().arguments);
      case NodeKind::New:
        visit(node->as<New>().constructor);
        return visit(node->as<New>().arguments);
      case NodeKind::SuperCall: use_for_super_call(); return visit(node->as<SuperCall>().arguments);
      case NodeKind::OptionalChain: return visit(node->as<OptionalChain>().chain);
      case NodeKind::Spread: return visit(node->as<Spread>().operand);
      case NodeKind::Unary: return visit(node->as<Unary>().operand);
      case NodeKind::Update: return visit_target(node->as<Update>().target);
      case NodeKind::Binary: return visit_binary(node);
      case NodeKind::Conditional: return visit_choice(node->as<Conditional>());
      case NodeKind::Assignment:
        visit_target(node->as<Assignment>().target);
        return visit(node->as<Assignment>().value);
      case NodeKind::Sequence: return visit(node->as<Sequence>().expressions);
      case NodeKind::Yield: return visit(node->as<Yield>().operand);
      case NodeKind::Await: return visit(node->as<Await>().operand);
      case NodeKind::ExpressionStatement: return visit(node->as<ExpressionStatement>().expression);
      case NodeKind::Declaration: return visit_declaration(node->as<Declaration>(), nullptr);
      case NodeKind::FunctionDeclaration:
        table_.declare_function(node->as<FunctionDeclaration>());
        return visit(node->as<FunctionDeclaration>().function);
      case NodeKind::Block: return visit_block(node->as<Block>(), ScopeKind::Block);
      case NodeKind::If: return visit_choice(node->as<If>());
      case NodeKind::Loop: return visit_loop(node->as<Loop>());
      case NodeKind::ForEach: return visit_for_each(node->as<ForEach>());
      case NodeKind::Switch: return visit_switch(node->as<Switch>());
      case NodeKind::Labelled: return visit(node->as<Labelled>().body);
      case NodeKind::Return: return visit(node->as<Return>().value);
      case NodeKind::Throw: return visit(node->as<Throw>().value);
      case NodeKind::Try: return visit_try(node->as<Try>());
      case NodeKind::Field: return visit(node->as<Field>().property->value);
    }
  }

  void visit_identifier(Identifier& identifier) {
    if (identifier.name == names_.receiver || identifier.name == names_.new_target) {
      identifier.variable = use_implicit(identifier.name);
    } else {
      table_.use(identifier, Use::Read);
    }
  }

  /// Generated code joins many thousands of terms, so this does not recurse to the left.
  void visit_binary(Node* node) {
    for (; node->is<Binary>(); node = node->as<Binary>().left) visit(node->as<Binary>().right);
    visit(node);
  }

  template <class Choice>
  void visit_choice(Choice& node) {
    visit({node.test, node.consequent, node.alternate});
  }

  /// Calls `bind` for each name that a target sets, and visits the expressions in it.
  template <class Bind>
  void visit_pattern(Node* node, const Bind& bind) {
    if (!node) return;
    guard_.check(node->position);
    if (auto* name = node->try_as<Identifier>()) {
      bind(*name);
    } else if (auto* array = node->try_as<ArrayLiteral>()) {
      for (Node* element : array->elements) visit_pattern(element, bind);
    } else if (auto* object = node->try_as<ObjectLiteral>()) {
      for (const Property& property : object->properties) {
        visit(property.key);
        visit_pattern(property.value, bind);
      }
    } else if (auto* with_default = node->try_as<Assignment>()) {
      visit_pattern(with_default->target, bind);
      visit(with_default->value);
    } else if (auto* rest = node->try_as<Spread>()) {
      visit_pattern(rest->operand, bind);
    } else {
      count_property_of_this(node);
      visit(node);
    }
  }

  void count_property_of_this(Node* target) {
    const auto* member = target->try_as<Member>();
    const auto* base = member ? member->base->try_as<Identifier>() : nullptr;
    if (base && base->name == names_.receiver) {
      this_function_->assigned_properties += assigned_.emplace(this_function_, member->name).second;
    }
  }

  void visit_target(Node* target) {
    visit_pattern(target, [&](Identifier& name) { table_.use(name, Use::Write); });
  }

  /// `subject` is what a for-in or for-of loop takes the values from.
  void visit_declaration(Declaration& declaration, const Node* subject) {
    const DeclarationKind kind = declaration.declaration_kind;
    for (const Declarator& declarator : declaration.declarators) {
      const Node* last = declarator.initializer ? declarator.initializer : declarator.target;
      visit_pattern(declarator.target, [&](Identifier& name) {
        if (kind == DeclarationKind::Var) {
          table_.declare_var(name);
          table_.use(name, Use::Write);
        } else {
          table_.declare_lexical(
              name, kind == DeclarationKind::Let ? VariableKind::Let : VariableKind::Const,
              (subject ? subject : last)->range.end);
        }
      });
      visit(declarator.initializer);
    }
  }

  void visit_block(Block& block, ScopeKind kind) {
    block.scope = enter(kind);
    visit(block.statements);
    table_.leave();
  }

  void visit_loop(Loop& loop) {
    loop.scope = enter();
    visit({loop.initializer, loop.test, loop.update, loop.body});
    table_.leave();
  }

  void visit_for_each(ForEach& loop) {
    loop.scope = enter();
    if (auto* declaration = loop.target->try_as<Declaration>()) {
      visit_declaration(*declaration, loop.subject);
    } else {
      visit_target(loop.target);
    }
    visit({loop.subject, loop.body});
    table_.leave();
  }

  void visit_switch(Switch& statement) {
    visit(statement.subject);
    statement.scope = enter(ScopeKind::Switch);
    for (const SwitchCase& clause : statement.cases) {
      visit(clause.test);
      visit(clause.statements);
    }
    table_.leave();
  }

  void visit_try(Try& statement) {
    visit({statement.body, statement.finalizer});
    if (!statement.handler) return;
    statement.parameter_scope = enter();
    Node* parameter = statement.parameter;
    visit_pattern(parameter, [&](Identifier& name) {
      const auto kind = &name == parameter ? VariableKind::CatchParameter : VariableKind::Let;
      table_.declare_lexical(name, kind, parameter->range.end);
    });
    visit_block(*statement.handler, ScopeKind::CatchBlock);
    table_.leave();
  }

  /// Gives `method` the variable `home` if it uses `super`, declaring that if need be.
  void give_home(Function* method, Variable*& home) {
    if (!method || !method->uses_super) return;
    if (!home) home = table_.declare_hidden(names_.intern(u"(home object)"));
    method->home = home;
  }

  void visit_object(ObjectLiteral& object) {
    if (const Node* fault = object.pattern_only) {
      throw SyntaxError{fault->is<Assignment>()
                            ? u"Invalid shorthand property initializer"
                            : u"Duplicate __proto__ fields are not allowed in object literals",
                        fault->range};
    }
    const auto uses_super = [](const Property& property) {
      return property.value->is<Function>() && property.value->as<Function>().uses_super;
    };
    if (std::ranges::any_of(object.properties, uses_super)) object.scope = enter();
    Variable* home = nullptr;
    for (const Property& property : object.properties) {
      give_home(property.value->try_as<Function>(), home);
      visit({property.key, property.value});
    }
    if (object.scope) table_.leave();
  }

  void visit_class(Class& node) {
    node.name_scope = enter();
    if (node.name) table_.declare_lexical(*node.name, VariableKind::Const, node.range.end);
    visit(node.heritage);

    node.body_scope = enter();
    for (Property* member : node.members) visit_member(*member, node.side_of(*member));
    give_home(node.constructor, node.instance_side.home);
    visit(node.constructor);
    for (ClassSide* side : {&node.instance_side, &node.static_side}) {
      if (!side->initializer) continue;
      side->initializer->brand = side->brand;
      give_home(side->initializer, side->home);
      visit(side->initializer);
    }
    if (const Function* initializer = node.instance_side.initializer) {
      node.initializer = table_.declare_hidden(names_.intern(u"(field initializer)"));
      node.constructor->assigned_properties +=
          initializer->body.size() + (node.instance_side.brand != nullptr);
    }
    table_.leave();
    table_.leave();
  }

  void visit_member(Property& member, ClassSide& side) {
    if (member.is_private) {
      declare_private(member, side);
    } else {
      visit(member.key);
    }
    if (member.kind != PropertyKind::Field) {
      give_home(&member.value->as<Function>(), side.home);
      visit(member.value);
    } else if (!member.key) {
      give_home(&member.value->as<Function>(), side.home);
    } else if (member.is_computed) {
      member.saved_key = table_.declare_hidden(names_.intern(u"(field name)"));
    }
  }

  void declare_private(const Property& member, ClassSide& side) {
    auto& name = member.key->as<Identifier>();
    if (member.kind == PropertyKind::Field) {
      table_.declare_lexical(name, VariableKind::PrivateField, 0)->is_captured = true;
      return;
    }
    if (!side.brand) side.brand = table_.declare_hidden(names_.intern(u"(private methods)"));
    if (member.kind == PropertyKind::Method) {
      table_.declare_lexical(name, VariableKind::PrivateMethod, 0)->is_captured = true;
    } else {
      const auto half = member.kind == PropertyKind::Getter ? &Variable::getter : &Variable::setter;
      name.variable = table_.find_here(name.name);
      const bool completes_pair = name.variable && name.variable->brand == side.brand &&
                                  name.variable->kind == VariableKind::PrivateAccessor &&
                                  !(name.variable->*half);
      if (!completes_pair) table_.declare_lexical(name, VariableKind::PrivateAccessor, 0);
      name.variable->*half = table_.declare_hidden(name.name);
    }
    name.variable->brand = side.brand;
  }

  ScopeTable& table_;
  Names& names_;
  const RecursionGuard& guard_;
  /// The innermost function that is not an arrow.
  Function* this_function_ = nullptr;
  boost::unordered_flat_set<std::pair<const Function*, const Name*>> assigned_;
};

}  // namespace

void analyse_scopes(Function& top, ScopeTable& table, Names& names, const RecursionGuard& guard) {
  Analyser(table, names, guard).visit_function(top);
  table.resolve();
}

}  // namespace demovm::syntax
