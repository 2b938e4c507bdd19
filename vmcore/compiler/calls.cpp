// Compiles calls and `new`.
#include "compiler/function_compiler.h"

namespace demovm::syntax {

void FunctionCompiler::compile_call(Call& node, Register result) {
  const Temporaries temporaries(*this, result);
  const auto [callee, receiver] = callee_and_receiver(node.base, node.range.end);
  skip_if_absent(node, callee);
  const auto* name = node.base->try_as<Identifier>();
  if (name && name->name == names_.eval && !node.is_optional) emit<op::RefuseDirectEval>({callee});
  finish_call(receiver ? Opcode::CallMethod : Opcode::Call, node, node.base->range,
              {result, callee, receiver.value_or(0)}, node.arguments);
}

std::pair<Register, std::optional<Register>> FunctionCompiler::callee_and_receiver(
    Node* callee, SourcePosition until) {
  if (is_property(callee)) {
    const Reference method = reference(callee, until);
    const Register function = temporary();
    load(method, function);
    return {function, method.receiver};
  }
  const auto* optional = callee->try_as<OptionalChain>();
  if (!optional || !is_property(optional->chain)) return {value_of(callee, until), std::nullopt};

  // As in `(a?.b)()`.
  const Register function = temporary();
  Register receiver = 0;
  compile_optional_chain(function, Value::undefined(), [&] {
    const Reference method = reference(optional->chain, until);
    load(method, function);
    receiver = method.receiver;
  });
  return {function, receiver};
}

void FunctionCompiler::compile_new(New& node, Register result) {
  const Temporaries temporaries(*this, result);
  const Register constructor = value_of(node.constructor, node.range.end);
  finish_call(Opcode::Construct, node, node.constructor->range, {result, constructor, constructor},
              node.arguments);
}

/// Evaluates the arguments, and emits a Call, CallMethod or Construct, or its spreading form.
void FunctionCompiler::finish_call(Opcode opcode, const Node& site, SourceRange subject,
                                   format::CallWith call, Nodes arguments) {
  if (arguments.size() > max_listed_arguments ||
      std::ranges::any_of(arguments, &Node::is<Spread>)) {
    if (opcode == Opcode::Call) call.extra = holding(Value::undefined());
    const Register array = temporary();
    compile_array(site, arguments, array);
    set_position(site.position);
    set_subject(subject);
    return emit(opcode == Opcode::Construct ? Opcode::ConstructSpread : Opcode::CallSpread,
                format::CallSpread{call.result, call.callee, call.extra, array});
  }

  std::vector<Register> registers;
  for (Node* argument : arguments) registers.push_back(value_of(argument, site.range.end));
  call.count = registers.size();
  set_position(site.position);
  set_subject(subject);
  if (opcode == Opcode::Call) {
    emit<op::Call>({call.result, call.callee, call.count});
  } else {
    emit(opcode, call);
  }
  emit_arguments(registers);
}

void FunctionCompiler::call_method(Register callee, Register receiver,
                                   std::optional<Register> argument, Register result) {
  emit<op::CallMethod>({result, callee, receiver, argument.has_value()});
  if (argument) emit_arguments({&*argument, 1});
}

}  // namespace demovm::syntax
