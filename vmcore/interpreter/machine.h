// The state that the loop keeps in the processor's registers.
#pragma once

#include "interpreter/activation.h"

// Unoptimised builds would give each inlined copy its own stack space, all in the loop's one frame.
#ifdef __OPTIMIZE__
#define DEMOVM_INLINE [[gnu::always_inline]] inline
#else
#define DEMOVM_INLINE inline
#endif

namespace demovm {

/// A general case can take any time, which belongs to its own line and not to the next one run.
[[gnu::noinline, gnu::cold]] inline void sample_instruction(Interpreter& interpreter, Frame* frame,
                                                            std::byte* pc) {
  if (interpreter.frame() != frame) return;
  std::swap(frame->pc, pc);
  interpreter.sample_native_if_asked();
  frame->pc = pc;
}

/// Whatever takes a Machine is inlined into the loop, so that its members never reach memory.
struct Machine {
  DEMOVM_INLINE Value& operator[](Register index) const { return frame->registers()[index]; }

  /// Moves past the next instruction, and returns its operands.
  template <class Op>
  DEMOVM_INLINE Op& fetch() {
    auto& op = operands_at<Op>(pc);
    pc += sizeof(Opcode) + operands_size<Op>;
    return op;
  }

  DEMOVM_INLINE void jump_if(bool condition, operand::Target distance) {
    if (condition) {
      // A branch can be predicted, where a conditional move would hold up the next fetch.
      asm volatile("");
      pc += distance;
    }
  }

  /// Comes before anything that may allocate, throw or look at the stack.
  DEMOVM_INLINE void save() const { frame->pc = pc; }
  DEMOVM_INLINE void restore() {
    frame = interpreter.stack.frame;
    pc = frame->pc;
  }

  template <class Op>
  DEMOVM_INLINE void general_case(Op& op) {
    save();
    perform(Activation{vm, *frame}, op);
    if (interpreter.is_interrupt_pending()) [[unlikely]]
      sample_instruction(interpreter, frame, pc);
    restore();
  }

  /// The hole if it has not been made yet.
  DEMOVM_INLINE Value constant(uint32_t index) const { return frame->code()->constants()[index]; }

  Vm& vm;
  Interpreter& interpreter;
  Frame* frame;
  std::byte* pc;
};

/// For instructions that have no fast path.
template <class Op>
DEMOVM_INLINE void execute(Machine& m, Op& op) {
  m.general_case(op);
}

}  // namespace demovm
