// Finds the registers whose values will never be used again, so that they keep nothing alive.
#pragma once

#include "compiler/bytecode.h"

namespace demovm {

/// The registers that matter while the instruction at some offset runs: those that will be read,
/// and those of variables that are in scope. The first use for a function analyses it.
class LiveRegisters {
 public:
  LiveRegisters(const Bytecode& bytecode, CodeOffset offset);

  bool contains(Register index) const {
    const unsigned bit = index - first_tracked_;
    return bit >= 64 || (mask_ >> bit & 1) != 0;
  }

 private:
  /// Only the 64 registers from here on are tracked. The rest always count as live.
  Register first_tracked_;
  uint64_t mask_;
};

}  // namespace demovm
