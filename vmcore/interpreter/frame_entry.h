// The steps of entering a script function that its fast and general cases share.
#pragma once

#include "interpreter/machine.h"

namespace demovm {

/// Writes a call where the next frame's registers will be.
DEMOVM_INLINE Value* stage_call(const CallStack& stack, Value callee, Value receiver,
                                Value new_target) {
  Value* const next = stack.next_registers();
  next[fixed_register::callee] = callee;
  next[fixed_register::context] = Value();
  next[fixed_register::new_target] = new_target;
  next[fixed_register::receiver] = receiver;
  return next;
}

DEMOVM_INLINE void stage_arguments(Value* next, const Frame& caller,
                                   std::span<const operand::In> arguments) {
  Value* to = next + fixed_register::count;
  for (const Register argument : arguments) *to++ = caller.registers()[argument];
}

/// Sets the registers that no argument has filled to undefined, and perhaps a few beyond them.
DEMOVM_INLINE void clear_locals(Value* next, const Bytecode& bytecode, uint32_t argument_count) {
  Value* local =
      next + fixed_register::count + std::min<uint32_t>(argument_count, bytecode.parameter_count);
  do {
    local[0] = local[1] = local[2] = local[3] = Value::undefined();
    local += 4;
  } while (local < next + bytecode.register_count);
}

DEMOVM_INLINE Frame* push_script_frame(CallStack& stack, const Function& function,
                                       Bytecode& bytecode, const CallInfo& call, size_t registers) {
  ++bytecode.call_count;
  stack.next_registers()[fixed_register::context] = function.context;
  return stack.push(call, registers);
}

}  // namespace demovm
