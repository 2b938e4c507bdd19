// Reads the stack of generated x86-64 code from a set of registers. It is async-signal-safe.
#pragma once

#include <porthole/code.h>

#include <array>
#include <vector>

#include "formats/code_map.h"

namespace porthole {

/// What the agent keeps of a CodeInfo.
class MachineCode {
 public:
  MachineCode(FunctionId function, const CodeInfo& info);

  FunctionId function() const { return function_; }
  /// Null where the frame is set up.
  const NoFrameRange* no_frame_at(std::uint64_t offset) const;
  /// 0 if unknown.
  std::uint32_t line_at(std::uint64_t offset) const;

 private:
  FunctionId function_;
  std::vector<NoFrameRange> no_frame_;  // Both by offset.
  std::vector<CodeLine> lines_;
};

using MachineCodeMap = formats::CodeMap<MachineCode>;

struct Registers {
  std::uint64_t pc = 0;
  std::uint64_t sp = 0;
  std::uint64_t fp = 0;
};

struct StackBounds {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
};

struct WalkedStack {
  std::span<const std::uint64_t> frames() const { return {pcs.data(), depth}; }

  /// Innermost first. A caller's is the last byte of its call, since the return address may
  /// already belong to the next line or the next function.
  std::array<std::uint64_t, 1000> pcs;
  std::size_t depth = 0;
  bool starts_in_native_code = false;  // Only the first frame can.
  bool is_truncated = false;
};

/// False if the stack cannot be read exactly. Whatever the registers and the stack hold, it reads
/// nothing outside [sp, bounds.high), and each step moves upwards.
bool walk_frames(const Registers& registers, const StackBounds& bounds, const MachineCodeMap& code,
                 const Crossing* crossing, WalkedStack& stack) noexcept;

}  // namespace porthole
