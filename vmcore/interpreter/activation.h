// The general case of each instruction. The fast_*.h files have short cuts for some of them.
#pragma once

#include "compiler/instructions.h"
#include "interpreter/interpreter.h"
#include "runtime/atoms.h"
#include "runtime/conversions.h"
#include "runtime/describe.h"
#include "runtime/properties.h"
#include "runtime/vm.h"

namespace demovm {

/// Makes a constant of a Code on its first use.
Value materialize_constant(Vm& vm, Handle<Code> code, uint32_t index);
Local<Code> new_code(Vm& vm, Handle<Script> script, Bytecode& bytecode);
Function* new_closure(Vm& vm, Handle<Code> code, Handle<Value> context);

/// The frame in which an instruction runs. Its pc is at the instruction's end, and the loop goes on
/// from the pc of whichever frame is innermost afterwards.
struct Activation {
  Handle<Value> operator[](operand::In index) const { return at(index); }
  Handle<Value> operator[](operand::InOut index) const { return at(index); }
  std::span<const Value> operator[](operand::InRange range) const {
    return {frame.registers() + range.first, range.count};
  }
  Handle<Value> at(Register index) const { return Handle<>::from_root(frame.registers() + index); }
  void set(Register index, Value value) const { frame.registers()[index] = value; }
  void jump(operand::Target distance) const { frame.pc += distance; }

  template <class T = Value>
  Local<T> constant(uint32_t index) const {
    Value value = frame.code()->constants()[index];
    if (value.is_hole()) value = materialize_constant(vm, Local(vm, frame.code()), index);
    return Local<T>(vm, unbox<T>(value));
  }
  Local<PropertyKey> key(uint32_t index) const { return constant<PropertyKey>(index); }

  OnFailure on_failure() const {
    return frame.bytecode().is_strict ? OnFailure::Throw : OnFailure::ReturnFalse;
  }
  /// The arguments of a function that keeps them.
  std::span<const Value> arguments() const {
    return {frame.registers() + frame.bytecode().register_count, frame.argument_count};
  }
  /// For an error: the source text that the instruction with these operands is about, or else a
  /// description of `value`.
  std::string subject(const void* operands, Value value) const;

  Vm& vm;
  Frame& frame;
};

#define X(name, layout) void perform(Activation now, op::name& op);  // NOLINT(*-macro-parentheses)
DEMOVM_INSTRUCTIONS(X)
#undef X

/// Calls a function from an instruction. A native one has finished on return; one of script has
/// become the innermost frame.
void start_call(Vm& vm, Value callee, Value receiver, std::span<const Value> arguments,
                Value* result);

/// Goes to the handler for the pending exception. If a frame that returns_to_native is in the way,
/// that one exits instead, with the hole as its result.
void unwind(Vm& vm);

[[noreturn]] void throw_uninitialized(Vm& vm, PropertyKey name);

/// Throws a Termination if the instruction at `pc` would change what was there before the ban.
void check_side_effects(Activation now, std::byte* pc);

inline Context* context_at(Value innermost, uint32_t depth) {
  auto* context = innermost.as<Context>();
  for (; depth != 0; --depth) context = context->parent;
  return context;
}

inline std::span<const operand::In> listed_arguments(const auto& op) {
  return {reinterpret_cast<const operand::In*>(&op + 1), op.count};
}

}  // namespace demovm
