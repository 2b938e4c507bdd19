#include "cpu/frame_walker.h"

#include <algorithm>

namespace porthole {
namespace {

constexpr std::uint64_t word = sizeof(std::uint64_t);

/// The registers as each caller in turn will see them.
class Unwinder {
 public:
  Unwinder(const Registers& registers, std::uint64_t stack_end)
      : at_(registers), stack_end_(stack_end) {}

  std::uint64_t pc() const { return at_.pc; }

  bool leave(const MachineCodeMap::Range& code) {
    const NoFrameRange* no_frame = code.code.no_frame_at(at_.pc - code.start);
    if (no_frame == nullptr) return leave_frame(at_.fp);
    return no_frame->return_address_at && return_through(at_.sp + *no_frame->return_address_at);
  }

  bool leave_frame(std::uint64_t frame) {
    return read(frame, at_.fp) && return_through(frame + word);
  }

 private:
  bool return_through(std::uint64_t slot) {
    if (!read(slot, at_.pc)) return false;
    --at_.pc;
    at_.sp = slot + word;
    return true;
  }

  // A stray frame pointer may lead between two variables, which is harmless but poisoned.
  __attribute__((no_sanitize("address"))) bool read(std::uint64_t slot,
                                                    std::uint64_t& value) const {
    if (slot < at_.sp || slot > stack_end_ - word || slot % word != 0) return false;
    value = *reinterpret_cast<const std::uint64_t*>(slot);
    return true;
  }

  Registers at_;
  std::uint64_t stack_end_;
};

bool leaves_generated_code(const Crossing* crossing) {
  return crossing != nullptr && crossing->native_frame() != nullptr;
}

}  // namespace

MachineCode::MachineCode(FunctionId function, const CodeInfo& info)
    : function_(function),
      no_frame_(info.no_frame.begin(), info.no_frame.end()),
      lines_(info.lines.begin(), info.lines.end()) {
  std::erase_if(no_frame_, [](const NoFrameRange& range) { return range.end <= range.begin; });
  std::ranges::sort(no_frame_, {}, &NoFrameRange::begin);
  std::ranges::sort(lines_, {}, [](CodeLine each) { return std::pair(each.offset, each.line); });
}

const NoFrameRange* MachineCode::no_frame_at(std::uint64_t offset) const {
  const auto after = std::ranges::upper_bound(no_frame_, offset, {}, &NoFrameRange::begin);
  return after != no_frame_.begin() && offset < std::prev(after)->end ? &*std::prev(after)
                                                                      : nullptr;
}

std::uint32_t MachineCode::line_at(std::uint64_t offset) const {
  const auto after = std::ranges::upper_bound(lines_, offset, {}, &CodeLine::offset);
  return after != lines_.begin() ? std::prev(after)->line : 0;
}

bool walk_frames(const Registers& registers, const StackBounds& bounds, const MachineCodeMap& code,
                 const Crossing* crossing, WalkedStack& stack) noexcept {
  stack.depth = 0;
  stack.is_truncated = false;
  stack.starts_in_native_code = code.find(registers.pc) == nullptr;
  if (stack.starts_in_native_code) {
    stack.pcs[stack.depth++] = registers.pc;
    // Here rbp may be anything, or still that of a function whose return address is lost to us.
    if (!leaves_generated_code(crossing)) return true;
  }
  // On a fibre's stack, or a signal's, nothing says how far it is safe to read.
  if (registers.sp < bounds.low || registers.sp >= bounds.high) return false;

  for (Unwinder unwinder(registers, bounds.high);;) {
    const auto* range = code.find(unwinder.pc());
    if (range == nullptr) {
      // Skip the native frames, to the generated code that called them, if any did.
      while (crossing != nullptr && !leaves_generated_code(crossing)) crossing = crossing->outer();
      if (crossing == nullptr) return true;
      const auto frame = reinterpret_cast<std::uint64_t>(crossing->native_frame());
      crossing = crossing->outer();
      if (!unwinder.leave_frame(frame)) return false;
      range = code.find(unwinder.pc());
      if (range == nullptr) return false;
    }
    stack.is_truncated = stack.depth == stack.pcs.size();
    if (stack.is_truncated) return true;
    stack.pcs[stack.depth++] = unwinder.pc();
    if (!unwinder.leave(*range)) return false;
  }
}

}  // namespace porthole
