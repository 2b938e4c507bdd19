// Unwinds the register stack, and shows it to the collector.
#include "interpreter/call_stack.h"

#include "compiler/instructions.h"
#include "compiler/liveness.h"

namespace demovm {
namespace {

/// Enough for some 40,000 small frames, or for a call with 250,000 arguments.
constexpr size_t stack_size = size_t{4} << 20;
constexpr size_t spare_registers = 2 * max_listed_arguments;

void add_live_cells(const Frame& frame, std::vector<Value>& cells) {
  const Bytecode& bytecode = frame.bytecode();
  const LiveRegisters live(bytecode, frame.offset());
  for (Register index = 0; index < bytecode.register_count; ++index) {
    const Value value = frame.registers()[index];
    if (value.is_cell() && live.contains(index)) cells.push_back(value);
  }
}

}  // namespace

CallStack::CallStack()
    : memory_(stack_size),
      limit_(reinterpret_cast<Value*>(memory_.end()) - spare_registers),
      top(reinterpret_cast<Value*>(memory_.begin())) {}

void CallStack::unwind_to(Frame* script_frame) {
  for (const Frame* each = frame; each != script_frame->caller; each = each->caller) {
    if (!each->is_native()) add_live_cells(*each, unwound_);
  }
  const Bytecode& bytecode = script_frame->bytecode();
  frame = script_frame;
  top = frame->registers() + bytecode.register_count;
  if (bytecode.keeps_arguments) top += frame->argument_count;
}

void CallStack::protect_next(size_t registers) {
  std::fill(top, next_registers(), Value());
  top = next_registers() + registers;
}

void CallStack::clear_dead_registers() const {
  for (Frame* each = frame; each; each = each->caller) {
    if (each->is_native()) continue;
    const Bytecode& bytecode = each->bytecode();
    const LiveRegisters live(bytecode, each->offset());
    for (Register index = bytecode.first_tracked; index < bytecode.register_count; ++index) {
      if (!live.contains(index)) each->registers()[index] = Value::undefined();
    }
  }
}

void CallStack::visit_roots(RootVisitor& visitor) {
  visitor.visit(RootGroup::Stack, "unwound", unwound_);
  Value* end = top;
  for (Frame* each = frame; each; each = each->caller) {
    visitor.visit(RootGroup::Stack, nullptr, {each->registers(), end});
    end = reinterpret_cast<Value*>(each);
  }
  visitor.visit(RootGroup::Stack, nullptr, {reinterpret_cast<Value*>(memory_.begin()), end});
}

}  // namespace demovm
