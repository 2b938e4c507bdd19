// Compiles `yield` and `await`, and the loops that are built on them.
#include "compiler/function_compiler.h"

namespace demovm::syntax {

void FunctionCompiler::jump_on_mode(Register mode, ResumeMode wanted, bool expected, Label label) {
  jump_if_identical(mode, Value::int32(static_cast<int32_t>(wanted)), expected, label);
}

void FunctionCompiler::compile_yield(Yield& node, Register result) {
  const Temporaries temporaries(*this);
  const Register sent = scratch_for(result);
  if (node.delegates) {
    compile_delegation(node, sent);
    return move(sent, result);
  }

  const Register value = node.operand ? value_of(node.operand) : holding(Value::undefined());
  const Register mode = temporary();
  const Label resumed = new_label();
  const Label returns = new_label();
  set_position(node.position);
  emit<op::Yield>({sent, mode, generator_, value});
  jump_on_mode(mode, ResumeMode::Next, true, resumed);
  jump_on_mode(mode, ResumeMode::Return, true, returns);
  emit<op::Throw>({sent});
  bind(returns);
  take_exit({}, sent);
  bind(resumed);
  move(sent, result);
}

/// `yield*` passes each next, throw and return on to the inner iterator, until that is done.
void FunctionCompiler::compile_delegation(Yield& node, Register result) {
  const Iterator inner{temporary(), temporary()};
  into(node.operand, inner.object);
  set_position(node.position);
  set_subject(node.operand->range);
  emit<op::OpenIterator>({inner.object, inner.next, inner.object});
  const Register mode = holding(Value::int32(static_cast<int32_t>(ResumeMode::Next)));
  const Register method = temporary();
  load(Value::undefined(), result);

  const Label call = new_label();
  const Label not_thrown = new_label();
  const Label returns = new_label();
  const Label finished = new_label();
  const Label done = new_label();

  const Label resumed = bind_new_label();
  move(inner.next, method);
  jump_on_mode(mode, ResumeMode::Next, true, call);
  jump_on_mode(mode, ResumeMode::Return, true, not_thrown);
  load_named(inner.object, names_.intern(u"throw"), method);
  jump<op::JumpIfNullish>(call, {method, false});
  close(inner);
  emit<op::Fail>({Failure::NoThrowMethod});

  bind(not_thrown);
  load_named(inner.object, names_.intern(u"return"), method);
  jump<op::JumpIfNullish>(returns, {method, true});

  bind(call);
  call_method(method, inner.object, result, result);
  jump_if_done(result, true, finished);
  emit<op::YieldResult>({result, mode, generator_, result});
  jump(resumed);

  bind(finished);
  load_named(result, names_.intern(u"value"), result);
  jump_on_mode(mode, ResumeMode::Return, false, done);
  bind(returns);
  take_exit({}, result);
  bind(done);
}

/// Checks what an iterator's method returned, and tests its `done`.
void FunctionCompiler::jump_if_done(Register result, bool expected, Label label) {
  const Temporaries temporaries(*this);
  const Register done = temporary();
  emit<op::CheckResult>({result});
  load_named(result, names_.intern(u"done"), done);
  jump<op::JumpIfTruthy>(label, {done, expected});
}

/// `result` is written even if the promise is rejected.
void FunctionCompiler::await(Register value, Register result) {
  const Temporaries temporaries(*this);
  const Register mode = temporary();
  const Label resumed = new_label();
  emit<op::Await>({result, mode, generator_, value, promise_});
  jump_on_mode(mode, ResumeMode::Next, true, resumed);
  emit<op::Throw>({result});
  bind(resumed);
}

/// Jumps to `body` if there is another value.
void FunctionCompiler::step_async(const Iterator& iterator, Register value, Label body) {
  const Label done = new_label();
  call_method(iterator.next, iterator.object, std::nullopt, value);
  await(value, value);
  jump_if_done(value, true, done);
  load_named(value, names_.intern(u"value"), value);
  jump(body);
  bind(done);
}

void FunctionCompiler::close_async(const Iterator& iterator) {
  const Temporaries temporaries(*this);
  const Register method = temporary();
  const Label done = new_label();
  load_named(iterator.object, names_.intern(u"return"), method);
  jump<op::JumpIfNullish>(done, {method, true});
  call_method(method, iterator.object, std::nullopt, method);
  await(method, method);
  emit<op::CheckResult>({method});
  bind(done);
}

}  // namespace demovm::syntax
