#include "bytecode.h"

#include <algorithm>
#include <vector>

namespace porthole::lua {
namespace {

enum class Opcode : std::uint8_t {
  NewTable = 19,
  Jump = 56,
  FirstTest = 57,  // A test may skip the jump that follows it.
  LastTest = 67,
  Call = 68,  // From here to the last return, each stores its position or leaves the function.
  LastReturn = 72,
  ForLoop = 73,
  ForPrepare = 74,
  GenericForPrepare = 75,
  GenericForCall = 76,
  GenericForLoop = 77,
};

Opcode opcode(Instruction instruction) { return static_cast<Opcode>(instruction & 0x7f); }
int target_register(Instruction instruction) { return static_cast<int>(instruction >> 7 & 0xff); }
int loop_length(Instruction instruction) { return static_cast<int>(instruction >> 15); }
int jump_offset(Instruction instruction) { return static_cast<int>(instruction >> 7) - 0xff'ffff; }

/// Where control can go from `pc` without the position being stored again.
void for_each_successor(Instruction instruction, int pc, const auto& visit) {
  const Opcode op = opcode(instruction);
  const int next = pc + 1;
  if (op == Opcode::Jump) return visit(next + jump_offset(instruction));
  if (op >= Opcode::Call && op <= Opcode::LastReturn) return;
  if (op >= Opcode::ForPrepare && op <= Opcode::GenericForCall) return;
  if (op == Opcode::ForLoop || op == Opcode::GenericForLoop) visit(next - loop_length(instruction));
  if (op >= Opcode::FirstTest && op <= Opcode::LastTest) visit(next + 1);
  visit(next);
}

}  // namespace

std::uint32_t line_at(const Proto& proto, int pc) {
  int line = proto.first_line;
  if (proto.line_step_count != 0) {
    const std::span absolute(proto.absolute_lines, proto.absolute_line_count);
    const auto after = std::ranges::upper_bound(absolute, pc, {}, &Proto::AbsoluteLine::pc);
    int known_pc = -1;
    if (after != absolute.begin()) {
      known_pc = after[-1].pc;
      line = after[-1].line;
    }
    while (known_pc < pc) line += proto.line_steps[++known_pc];
  }
  return std::max(line, 1);
}

int find_constructor(const Proto& proto, int stored_pc, int target) {
  constexpr std::size_t max_steps = 256;
  std::vector<int> reached{stored_pc + 1};
  for (std::size_t i = 0; i < std::min(reached.size(), max_steps); ++i) {
    const int pc = reached[i];
    if (pc >= proto.code_size) continue;
    const Instruction instruction = proto.code[pc];
    if (opcode(instruction) == Opcode::NewTable && target_register(instruction) == target)
      return pc;
    for_each_successor(instruction, pc, [&](int next) {
      if (std::ranges::find(reached, next) == reached.end()) reached.push_back(next);
    });
  }
  return stored_pc;
}

}  // namespace porthole::lua
