// Reads lines and the names of locals from a function's code and debug information.
#pragma once

#include "layout.h"

namespace porthole::lua {

/// The instruction that a frame of `proto` is running, or -1 before its first.
inline int current_pc(const Frame& frame, const Proto& proto) {
  return static_cast<int>(frame.next_instruction - proto.code) - 1;
}

/// At least 1, even for stripped code.
std::uint32_t line_at(const Proto& proto, int pc);

/// Lua makes a table without storing its position. This finds the nearest constructor for
/// register `target` that control can reach from `stored_pc`, or else returns `stored_pc`.
int find_constructor(const Proto& proto, int stored_pc, int target);

/// Calls `visit(name, value)` for the named locals of a frame, and returns their number. They
/// fill its first registers.
std::size_t for_each_local(const Frame& frame, const Slot* end, const auto& visit) {
  const Proto* proto = frame.proto();
  if (proto == nullptr) return 0;
  const int pc = current_pc(frame, *proto);
  const Slot* const first = frame.function + 1;
  const Slot* slot = first;
  for (const Proto::Local& local : std::span(proto->locals, proto->local_count)) {
    if (local.first_pc <= pc && pc < local.end_pc && slot < end) visit(*local.name, *slot++);
  }
  return slot - first;
}

/// Calls `visit(frame, end of its slots)`, innermost first.
void for_each_frame(const Thread& thread, const auto& visit) {
  const Slot* end = thread.top;
  for (const Frame* frame = thread.frame; frame != nullptr; frame = frame->caller) {
    visit(*frame, end);
    end = frame->function;
  }
}

}  // namespace porthole::lua
