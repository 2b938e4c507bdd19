// One call in progress, of script or of a native function.
#pragma once

#include "interpreter/code.h"
#include "runtime/function.h"

namespace demovm {

/// Lies on the register stack, just before its registers. The chain from Interpreter::frame() can
/// be read at any allocation and interrupt, but not during a collection.
struct Frame {
  // How a frame ends, other than by handing a result to the script that called it.
  static constexpr uint32_t returns_instance = 1;
  static constexpr uint32_t returns_to_native = 2;

  Frame* caller;
  /// Past the start of the instruction being run, and no further than its end. Null in a native.
  std::byte* pc;
  Value* result;
  /// For a profiler's use. Zero whenever the frame is pushed or resumed.
  uint32_t profiler_cache;
  uint32_t ending : 2;
  uint32_t argument_count : 30;

  Value* registers() { return reinterpret_cast<Value*>(this + 1); }
  const Value* registers() const { return reinterpret_cast<const Value*>(this + 1); }
  Value callee() const { return registers()[fixed_register::callee]; }
  Value receiver() const { return registers()[fixed_register::receiver]; }

  bool is_native() const { return pc == nullptr; }
  NativeInfo& native() const { return *callee().as<NativeFunction>()->info; }

  // Only for frames of script.
  Code* code() const { return callee().as<Function>()->code; }
  Bytecode& bytecode() const { return *code()->bytecode; }
  /// Within the instruction being run.
  CodeOffset offset() const { return pc - 1 - bytecode().instructions.data(); }
  SourcePosition position() const { return bytecode().position_at(offset()); }
  /// Counts from 1.
  uint32_t line() const { return bytecode().line_at(offset()); }
};

}  // namespace demovm
