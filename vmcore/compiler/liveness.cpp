// A backward data-flow analysis over a function's instructions.
#include "compiler/liveness.h"

#include <algorithm>
#include <boost/pfr/core.hpp>
#include <optional>
#include <ranges>

#include "compiler/instructions.h"

namespace demovm {
namespace {

/// What one instruction does, with registers as bits of a mask.
struct Effects {
  CodeOffset end = 0;
  uint64_t reads = 0;
  uint64_t writes = 0;
  std::optional<CodeOffset> target;
  bool falls_through = true;
  const ExceptionHandler* handler = nullptr;
};

uint64_t bit_of(const Bytecode& bytecode, Register index) {
  const unsigned bit = index - bytecode.first_tracked;
  return bit < 64 ? uint64_t{1} << bit : 0;
}

/// Reads an instruction's effects from the types of its operands.
class Decoder {
 public:
  Decoder(const Bytecode& bytecode, CodeOffset start) : bytecode_(bytecode) {
    const std::byte* pc = &bytecode.instructions[start];
    effects_.end = start + sizeof(Opcode);
    switch (opcode_at(pc)) {
#define X(name, layout) \
  case Opcode::name: decode<format::layout>(); break;
      DEMOVM_INSTRUCTIONS(X)  // NOLINT(bugprone-branch-clone): instructions share formats.
#undef X
    }
    constexpr Opcode final[] = {Opcode::Jump,  Opcode::Return,  Opcode::ReturnUndefined,
                                Opcode::Throw, Opcode::Rethrow, Opcode::Fail};
    effects_.falls_through = std::ranges::find(final, opcode_at(pc)) == std::end(final);
  }

  const Effects& effects() const { return effects_; }

 private:
  template <class T>
  const T& take() {
    const std::byte* at = bytecode_.instructions.data() + effects_.end;
    effects_.end += operands_size<T>;
    return *reinterpret_cast<const T*>(at);
  }

  template <class Format>
  void decode() {
    boost::pfr::for_each_field(take<Format>(), [&](const auto& field) { note(field); });
  }

  void note(operand::In index) { effects_.reads |= bit_of(bytecode_, index); }
  void note(operand::InOut index) { effects_.reads |= bit_of(bytecode_, index); }
  void note(operand::Out index) { effects_.writes |= bit_of(bytecode_, index); }
  void note(operand::Target distance) { effects_.target = effects_.end + distance; }
  void note(operand::InRange range) {
    for (Register i = 0; i < range.count; ++i) note(operand::In(range.first + i));
  }
  void note(operand::ArgumentCount count) {
    for (uint16_t i = 0; i < count; ++i) note(take<operand::In>());
  }
  void note(const auto&) {}

  const Bytecode& bytecode_;
  Effects effects_;
};

size_t index_at(const Liveness& liveness, CodeOffset offset) {
  return std::ranges::upper_bound(liveness.starts, offset) - liveness.starts.begin() - 1;
}

Liveness analyse(const Bytecode& bytecode) {
  Liveness liveness;
  std::vector<Effects> instructions;
  for (CodeOffset start = 0; start < bytecode.instructions.size();
       start = instructions.back().end) {
    liveness.starts.push_back(start);
    instructions.push_back(Decoder(bytecode, start).effects());
  }
  const auto for_each_in = [&](CodeRange range, const auto& visit) {
    for (size_t i = index_at(liveness, range.start);
         i < instructions.size() && liveness.starts[i] < range.end; ++i) {
      visit(i);
    }
  };
  for (const ExceptionHandler& handler : bytecode.handlers | std::views::reverse) {
    for_each_in(handler.covers, [&](size_t i) { instructions[i].handler = &handler; });
  }

  std::vector<uint64_t>& live = liveness.masks;
  live.resize(instructions.size() + 1);
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = instructions.size(); i-- > 0;) {
      const Effects& effects = instructions[i];
      uint64_t mask = effects.falls_through ? live[i + 1] : 0;
      if (effects.target) mask |= live[index_at(liveness, *effects.target)];
      mask = (mask & ~effects.writes) | effects.reads;
      if (const ExceptionHandler* handler = effects.handler) {
        mask |= live[index_at(liveness, handler->target)] & ~bit_of(bytecode, handler->exception);
      }
      changed |= mask != live[i];
      live[i] = mask;
    }
  }

  // A variable holds on to its value for as long as it is in scope, as a programmer expects.
  for (const NamedRegister& variable : bytecode.named_registers) {
    const uint64_t bit = bit_of(bytecode, variable.index);
    if (bit != 0) for_each_in(variable.scope, [&](size_t i) { live[i] |= bit; });
  }
  return liveness;
}

}  // namespace

LiveRegisters::LiveRegisters(const Bytecode& bytecode, CodeOffset offset)
    : first_tracked_(bytecode.first_tracked) {
  if (bytecode.liveness.starts.empty()) bytecode.liveness = analyse(bytecode);
  mask_ = bytecode.liveness.masks[index_at(bytecode.liveness, offset)];
}

}  // namespace demovm
