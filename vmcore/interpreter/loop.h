// The loop that runs instructions.
#pragma once

#include "compiler/instructions.h"
#include "interpreter/frame.h"

namespace demovm {

/// For each opcode, the address of the code that runs next.
using DispatchTable = const void* const*;

struct DispatchTables {
  DispatchTable plain;
  /// Checks each instruction for side effects first.
  DispatchTable guarded;
  /// Calls the interrupt handler first.
  DispatchTable interrupting;
};

DispatchTables dispatch_tables();

/// Runs the innermost frame, which returns_to_native, to its end. The caller pops it.
void run(Vm& vm);

/// Where a frame that returns_to_native goes when it has ended.
inline std::byte* exit_point() {
  static constexpr Opcode exit = Opcode::Exit;
  return reinterpret_cast<std::byte*>(const_cast<Opcode*>(&exit));
}

}  // namespace demovm
