// Suspends and resumes the frames of generators and async functions.
#include "interpreter/generator.h"

#include "builtins/builder.h"
#include "compiler/liveness.h"
#include "interpreter/activation.h"
#include "runtime/promise.h"
#include "runtime/scope_exit.h"

namespace demovm {
namespace {

using State = Generator::State;

Local<Generator> new_generator(Activation now, Handle<Object> prototype) {
  auto generator = new_object<Generator>(now.vm, prototype);
  ValueArray* const registers = ValueArray::allocate(now.vm, now.frame.bytecode().register_count);
  generator->registers.set(now.vm, registers);
  generator->function.set(now.vm, now.frame.callee().as<Function>());
  return generator;
}

/// Moves the frame to the heap, and leaves it with `result`.
template <class Op>
void suspend(Activation now, const Op& op, State state, Value result) {
  Frame& frame = now.frame;
  const Bytecode& bytecode = frame.bytecode();
  Generator& generator = *now[op.generator].template as<Generator>().get();
  generator.state = state;
  generator.is_delegating = Op::opcode == Opcode::YieldResult;
  generator.resume_offset = frame.pc - bytecode.instructions.data();
  generator.result_register = op.result;
  generator.mode_register = op.mode;

  now.set(op.result, Value::hole());
  now.set(op.mode, Value::hole());
  const LiveRegisters live(bytecode, generator.resume_offset);
  for (Register index = fixed_register::context; index < bytecode.register_count; ++index) {
    if (live.contains(index)) generator.registers->set(now.vm, index, frame.registers()[index]);
  }

  *frame.result = result;
  if ((frame.ending & Frame::returns_to_native) != 0) {
    frame.pc = exit_point();
  } else {
    now.vm.interpreter().stack.pop(&frame);
  }
}

void finish(Generator& generator) {
  generator.state = State::Finished;
  generator.registers.clear();
}

/// Returns what the function next yields or returns.
Value resume(Vm& vm, Handle<Generator> generator, ResumeMode mode, Handle<Value> sent) {
  Interpreter& interpreter = vm.interpreter();
  Bytecode& bytecode = *generator->function->code->bytecode;
  vm.check_native_stack();
  if (!interpreter.stack.has_room_for(bytecode.register_count)) throw_stack_overflow(vm);

  const CallStack::Mark mark(interpreter.stack);
  Value result;
  Frame& frame =
      *interpreter.stack.push({&result, 0, Frame::returns_to_native}, bytecode.register_count);
  frame.pc = &bytecode.instructions[generator->resume_offset];
  Value* const registers = frame.registers();
  for (Register index = 0; index < bytecode.register_count; ++index) {
    registers[index] = std::exchange(generator->registers->data()[index], Value::hole());
  }
  registers[fixed_register::callee] = generator->function;
  registers[generator->mode_register] = Value::int32(static_cast<int32_t>(mode));
  registers[generator->result_register] = sent;

  // However the run ends, the generator has finished unless it was suspended again.
  const ScopeExit settle([generator] {
    if (generator->state == State::Running) finish(*generator.get());
  });
  generator->state = State::Running;
  run(vm);
  return result;
}

template <ResumeMode Mode>
Value generator_resume(Vm& vm, const CallArgs& args) {
  const auto generator = this_as<Generator>(vm, args);
  if (generator->is_async()) throw_incompatible_receiver(vm, args);
  if (generator->state == State::Running) throw_type_error(vm, "Generator is already running");
  vm.check_write(generator);
  if (generator->state == State::Unstarted && Mode != ResumeMode::Next) finish(*generator.get());
  if (generator->state == State::Finished) {
    if (Mode == ResumeMode::Throw) throw_value(vm, args[0]);
    return new_iterator_result(vm, Mode == ResumeMode::Return ? args[0] : undefined_value, true);
  }

  vm.interpreter().sample_native_if_asked();
  const Local value(vm, resume(vm, generator, Mode, args[0]));
  const bool done = generator->state == State::Finished;
  if (!done && generator->is_delegating) return value;
  return new_iterator_result(vm, value, done);
}

}  // namespace

std::vector<std::u16string_view> Generator::register_names() const {
  const Bytecode& bytecode = *function->code->bytecode;
  std::vector<std::u16string_view> names(bytecode.register_count);
  names[fixed_register::context] = u"context";
  names[fixed_register::receiver] = u"this";
  for (const NamedRegister& variable : bytecode.named_registers) {
    if (variable.scope.contains(resume_offset)) {
      names[variable.index] = bytecode.script->strings[variable.name];
    }
  }
  return names;
}

void perform(Activation now, op::NewGenerator& op) {
  const auto prototype = prototype_from_constructor(now.vm, now.at(fixed_register::callee),
                                                    now.vm.intrinsics.generator_prototype);
  now.set(op.result, new_generator(now, prototype));
}

void perform(Activation now, op::Start& op) { suspend(now, op, State::Unstarted, now[op.value]); }
void perform(Activation now, op::Yield& op) { suspend(now, op, State::Suspended, now[op.value]); }

void perform(Activation now, op::YieldResult& op) {
  suspend(now, op, State::Suspended, now[op.value]);
}

void perform(Activation now, op::NewPromise& op) { now.set(op.result, new_promise(now.vm)); }

void perform(Activation now, op::Await& op) {
  // A call that never awaits needs no place in the heap.
  if (!now[op.generator]->is_object()) {
    now.set(op.generator, new_generator(now, now.vm.intrinsics.generator_prototype));
  }
  await_value(now.vm, now[op.value], now[op.generator].as<Object>());
  suspend(now, op, State::Suspended, now[op.promise]);
}

void perform(Activation now, op::Resolve& op) {
  resolve_promise(now.vm, now[op.object].as<Promise>(), now[op.value]);
}

void perform(Activation now, op::Reject& op) {
  reject_promise(now.vm, now[op.object].as<Promise>(), now[op.value]);
}

void resume_async(Vm& vm, Handle<Object> coroutine, Handle<Value> outcome, bool is_rejection) {
  resume(vm, coroutine.as<Generator>(), is_rejection ? ResumeMode::Throw : ResumeMode::Next,
         outcome);
}

void install_generators(Vm& vm) {
  const Intrinsics& all = vm.intrinsics;
  Builder(vm, all.generator_prototype)
      .value("constructor", all.generator_function_prototype, attribute::configurable)
      .pure("next", 1, generator_resume<ResumeMode::Next>)
      .pure("return", 1, generator_resume<ResumeMode::Return>)
      .pure("throw", 1, generator_resume<ResumeMode::Throw>)
      .tag("Generator");
  Builder(vm, all.generator_function_prototype)
      .value("prototype", all.generator_prototype, attribute::configurable);
}

}  // namespace demovm
