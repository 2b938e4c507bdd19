// Writes instructions and patches jumps.
#include "compiler/assembler.h"

namespace demovm {

Label Assembler::new_label() {
  labels_.push_back(0);
  return static_cast<Label>(labels_.size() - 1);
}

Label Assembler::bind_new_label() {
  const Label label = new_label();
  bind(label);
  return label;
}

void Assembler::finish() {
  for (const auto [end, label] : jumps_) {
    const operand::Target target(static_cast<int32_t>(labels_[static_cast<size_t>(label)] - end));
    std::memcpy(&out_.instructions[end - sizeof(target)], &target, sizeof(target));
  }
  out_.instructions.shrink_to_fit();
  out_.positions.shrink_to_fit();
}

void Assembler::start_instruction(Opcode opcode) {
  if (out_.positions.empty() || out_.positions.back().position != position_) {
    out_.positions.push_back({offset(), position_});
  }
  append(&opcode, sizeof(opcode));
}

void Assembler::append(const void* bytes, size_t size) {
  const auto* first = static_cast<const std::byte*>(bytes);
  out_.instructions.insert(out_.instructions.end(), first, first + size);
}

}  // namespace demovm
