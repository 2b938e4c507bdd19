// Appends instructions to one function's bytecode, and joins jumps to their labels.
#pragma once

#include <cstring>
#include <span>

#include "compiler/instructions.h"

namespace demovm {

enum class Label : uint32_t {};

class Assembler {
 public:
  explicit Assembler(Bytecode& out) : out_(out) {}

  CodeOffset offset() const { return out_.instructions.size(); }
  /// Says where the instructions that follow come from.
  void set_position(SourcePosition position) { position_ = position; }
  /// Says what an error of the next instruction is about.
  void set_subject(SourceRange text) { out_.subjects.push_back({offset(), text}); }

  template <class Op>
  void emit(const typename Op::Format& operands = {}) {
    emit(Op::opcode, operands);
  }
  template <class Format>
  void emit(Opcode opcode, const Format& operands) {
    start_instruction(opcode);
    append(&operands, operands_size<Format>);
  }
  void emit_arguments(std::span<const Register> arguments) {
    append(arguments.data(), arguments.size_bytes());
  }

  template <class Op>
  void jump(Label label, const typename Op::Format& operands = {}) {
    jump(Op::opcode, label, operands);
  }
  template <class Format>
  void jump(Opcode opcode, Label label, const Format& operands) {
    emit(opcode, operands);
    jumps_.push_back({offset(), label});
  }
  void jump(Label label) { jump<op::Jump>(label); }

  Label new_label();
  void bind(Label label) { labels_[static_cast<size_t>(label)] = offset(); }
  Label bind_new_label();

  /// Call once every label is bound.
  void finish();

 private:
  struct PendingJump {
    CodeOffset end;
    Label label;
  };

  void start_instruction(Opcode opcode);
  void append(const void* bytes, size_t size);

  Bytecode& out_;
  SourcePosition position_ = 0;
  std::vector<CodeOffset> labels_;
  std::vector<PendingJump> jumps_;
};

}  // namespace demovm
