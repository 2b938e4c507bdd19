// Compiles statements.
#include "compiler/function_compiler.h"

namespace demovm::syntax {
namespace {

Binding binding_of(const Declaration& declaration) {
  return declaration.declaration_kind == DeclarationKind::Var ? Binding::Assign
                                                              : Binding::Initialize;
}

}  // namespace

void FunctionCompiler::compile_statement(Node* node) {
  compilation_.guard.check(node->position);
  const Temporaries temporaries(*this);
  set_position(node->position);
  switch (node->kind) {
    case NodeKind::Empty: return;
    case NodeKind::ExpressionStatement: {
      Node* expression = node->as<ExpressionStatement>().expression;
      if (completion_) return into(expression, *completion_);
      if (!expression->is<StringLiteral>()) discard(expression);
      return;
    }
    case NodeKind::Declaration: return compile_declaration(node->as<Declaration>());
    case NodeKind::FunctionDeclaration:
      return compile_block_function(node->as<FunctionDeclaration>());
    case NodeKind::Block: return compile_block(node->as<Block>());
    case NodeKind::Labelled:
      return with_exit({node}, [&] { compile_statement(node->as<Labelled>().body); });
    case NodeKind::Jump: return take_exit({node->as<Jump>().target, node->as<Jump>().continues});
    case NodeKind::Return: {
      Node* value = node->as<Return>().value;
      return take_exit({}, value ? value_of(value) : holding(Value::undefined()));
    }
    case NodeKind::Throw: {
      const Register value = value_of(node->as<Throw>().value);
      set_position(node->position);
      return emit<op::Throw>({value});
    }
    case NodeKind::Field: return compile_field(*node->as<Field>().property);
    default: break;
  }

  // These have a value of their own, even if no statement within them does.
  reset_completion();
  switch (node->kind) {
    case NodeKind::If: return compile_if(node->as<If>());
    case NodeKind::Try: return compile_try(node->as<Try>());
    case NodeKind::Loop: return with_exit({node}, [&] { compile_loop(node->as<Loop>()); });
    case NodeKind::ForEach:
      return with_exit({node}, [&] { compile_for_each(node->as<ForEach>()); });
    case NodeKind::Switch: return with_exit({node}, [&] { compile_switch(node->as<Switch>()); });
    default: assert(false && "not a statement");
  }
}

void FunctionCompiler::reset_completion() {
  if (completion_) load(Value::undefined(), *completion_);
}

void FunctionCompiler::compile_block(Block& node) {
  const OpenScope scope(*this, node.scope);
  hoist_functions(node.statements);
  for (Node* statement : node.statements) compile_statement(statement);
}

void FunctionCompiler::hoist_functions(Nodes statements) {
  for (Node* statement : statements) {
    if (const auto* declaration = statement->try_as<FunctionDeclaration>()) {
      assign(declaration->name, declaration->function, Binding::Initialize, std::nullopt);
    }
  }
}

void FunctionCompiler::compile_block_function(const FunctionDeclaration& node) {
  if (!node.hoisted) return;
  const Register function = read(*node.name->variable);
  if (node.hoisted->is_global) {
    emit<op::HoistGlobal>({function, string_constant(node.hoisted->name)});
  } else {
    initialize(*node.hoisted, function);
  }
}

void FunctionCompiler::compile_declaration(const Declaration& node) {
  const Binding binding = binding_of(node);
  for (const auto& [target, initializer] : node.declarators) {
    const Temporaries temporaries(*this);
    if (initializer) {
      assign(target, initializer, binding, std::nullopt);
    } else if (binding == Binding::Initialize) {
      bind_target(target, holding(Value::undefined()), binding);
    }
  }
}

void FunctionCompiler::compile_if(If& node) {
  const Label otherwise = new_label();
  const Label done = new_label();
  branch(node.test, false, otherwise);
  compile_statement(node.consequent);
  if (node.alternate) jump(done);
  bind(otherwise);
  if (node.alternate) compile_statement(node.alternate);
  bind(done);
}

/// The test comes after the body, so that each turn takes one jump.
void FunctionCompiler::compile_loop(Loop& node) {
  const OpenScope scope(*this, node.scope);
  // Closures made in one turn must not see the variables of the next.
  const auto renew_variables = [&] {
    if (!node.scope->captured.empty()) emit<op::CloneContext>({context()});
  };
  if (node.initializer && node.initializer->is<Declaration>()) {
    compile_declaration(node.initializer->as<Declaration>());
    renew_variables();
  } else if (node.initializer) {
    discard(node.initializer);
  }

  const Label test = new_label();
  if (node.tests_first && node.test) jump(test);
  const Label body = bind_new_label();
  with_exit({&node, true}, [&] { compile_statement(node.body); });
  set_position(node.position);
  renew_variables();
  if (node.update) discard(node.update);
  bind(test);
  if (node.test) {
    branch(node.test, true, body);
  } else {
    jump(body);
  }
}

void FunctionCompiler::compile_for_each(ForEach& node) {
  const auto* declaration = node.target->try_as<Declaration>();
  if (declaration && declaration->declarators[0].initializer) compile_declaration(*declaration);

  const Register subject = temporary();
  {
    // The subject sees the loop's variables, uninitialised.
    const OpenScope scope(*this, node.scope);
    into(node.subject, subject);
  }
  set_position(node.subject->position);
  if (node.iteration == Iteration::In) {
    compile_for_in(node, subject);
  } else {
    compile_for_of(node, subject);
  }
}

void FunctionCompiler::compile_for_in(ForEach& node, Register subject) {
  const Register keys = temporary();
  const Register index = holding(Value::int32(0));
  const Register key = temporary();
  const Label step = new_label();
  emit<op::OpenKeys>({subject, keys, subject});
  jump(step);
  const Label body = bind_new_label();
  compile_iteration(node, key);
  bind(step);
  jump<op::StepKeys>(body, {key, subject, keys, index});
}

void FunctionCompiler::compile_for_of(ForEach& node, Register subject) {
  const Iterator iterator{subject, temporary(), node.iteration == Iteration::AwaitOf};
  const Register value = temporary();
  const Label step = new_label();
  set_subject(node.subject->range);
  emit(iterator.is_async ? Opcode::OpenAsyncIterator : Opcode::OpenIteration,
       format::Open{iterator.object, iterator.next, subject});
  jump(step);
  const Label body = bind_new_label();
  const Label done = new_label();
  // The step comes right after the body, but what it throws must not close the iterator.
  const Cleanup cleanup = with_cleanup([&] { compile_iteration(node, value); });
  bind(step);
  if (iterator.is_async) {
    step_async(iterator, value, body);
  } else {
    jump<op::Step>(body, {value, iterator.object, iterator.next});
  }
  jump(done);
  close_on_leaving(iterator, cleanup);
  bind(done);
}

void FunctionCompiler::compile_iteration(ForEach& node, Register value) {
  const OpenScope scope(*this, node.scope);
  if (const auto* declaration = node.target->try_as<Declaration>()) {
    bind_target(declaration->declarators[0].target, value, binding_of(*declaration));
  } else {
    bind_target(node.target, value, Binding::Assign);
  }
  with_exit({&node, true}, [&] { compile_statement(node.body); });
  set_position(node.subject->position);
}

void FunctionCompiler::compile_switch(Switch& node) {
  const Register subject = value_of(node.subject, node.range.end);
  const OpenScope scope(*this, node.scope);
  for (const SwitchCase& clause : node.cases) hoist_functions(clause.statements);

  const Label end = new_label();
  Label otherwise = end;
  std::vector<Label> labels;
  for (const SwitchCase& clause : node.cases) {
    labels.push_back(new_label());
    if (!clause.test) {
      otherwise = labels.back();
      continue;
    }
    Binary comparison{};
    comparison.position = clause.test->position;
    comparison.operation = TokenType::StrictEqual;
    comparison.right = clause.test;
    jump_on_comparison(comparison, subject, true, labels.back());
  }
  jump(otherwise);
  for (size_t i = 0; i < labels.size(); ++i) {
    bind(labels[i]);
    for (Node* statement : node.cases[i].statements) compile_statement(statement);
  }
  bind(end);
}

}  // namespace demovm::syntax
