// Fast paths for calls from script to script, and for returns.
#pragma once

#include "interpreter/frame_entry.h"

namespace demovm {

/// The bytecode of a function that can be entered without ceremony, or null.
DEMOVM_INLINE Bytecode* simple_callee(const Machine& m, Value callee) {
  if (!callee.is<Function>()) return nullptr;
  Bytecode* const bytecode = callee.as<Function>()->code->bytecode;
  const bool fits = m.interpreter.stack.has_room_for(bytecode->register_count);
  return fits && !bytecode->keeps_arguments ? bytecode : nullptr;
}

template <class Op>
DEMOVM_INLINE void enter(Machine& m, Op& op, Bytecode& bytecode, Value receiver, Value new_target,
                         uint32_t ending) {
  CallStack& stack = m.interpreter.stack;
  const Value callee = m[op.callee];
  const auto arguments = listed_arguments(op);
  const CallInfo call{&m[op.result], op.count, ending};
  Value* const next = stage_call(stack, callee, receiver, new_target);
  stage_arguments(next, *m.frame, arguments);
  clear_locals(next, bytecode, call.argument_count);
  m.frame =
      push_script_frame(stack, *callee.as<Function>(), bytecode, call, bytecode.register_count);
  m.pc = bytecode.instructions.data();
}

template <class Op>
DEMOVM_INLINE void call_script(Machine& m, Op& op, Value receiver) {
  m.pc += listed_arguments(op).size_bytes();
  Bytecode* const bytecode = simple_callee(m, m[op.callee]);
  if (!bytecode || is_class_constructor(bytecode->kind) ||
      (bytecode->coerces_receiver && !receiver.is_object())) [[unlikely]]
    return m.general_case(op);
  m.save();
  enter(m, op, *bytecode, receiver, Value::undefined(), 0);
}

DEMOVM_INLINE void execute(Machine& m, op::Call& op) { call_script(m, op, Value::undefined()); }
DEMOVM_INLINE void execute(Machine& m, op::CallMethod& op) { call_script(m, op, m[op.extra]); }

DEMOVM_INLINE void execute(Machine& m, op::Construct& op) {
  m.pc += listed_arguments(op).size_bytes();
  Bytecode* const bytecode = simple_callee(m, m[op.callee]);
  if (!bytecode || !m[op.callee].as<Function>()->code->is_constructor()) [[unlikely]]
    return m.general_case(op);
  m.save();
  Value instance;
  if (bytecode->kind != FunctionKind::DerivedConstructor) {
    instance = allocate_instance(m.vm, Handle<Object>::from_root(&m[op.extra]));
  }
  enter(m, op, *bytecode, instance, m[op.extra], Frame::returns_instance);
}

DEMOVM_INLINE void leave(Machine& m, Value result) {
  Frame* const frame = m.frame;
  if ((frame->ending & Frame::returns_instance) != 0 && !result.is_object()) {
    result = frame->receiver();
  }
  *frame->result = result;
  if ((frame->ending & Frame::returns_to_native) != 0) [[unlikely]] {
    m.pc = exit_point();
  } else {
    m.frame = m.interpreter.stack.pop(frame);
    m.pc = m.frame->pc;
  }
}

DEMOVM_INLINE void execute(Machine& m, op::Return& op) { leave(m, m[op.value]); }
DEMOVM_INLINE void execute(Machine& m, op::ReturnUndefined&) { leave(m, Value::undefined()); }

}  // namespace demovm
