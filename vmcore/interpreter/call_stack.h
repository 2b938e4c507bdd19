// The register stack. A caller writes the callee, the receiver and the arguments where the next
// frame's registers will be, and then that frame is pushed.
#pragma once

#include <vector>

#include "heap/reservation.h"
#include "interpreter/frame.h"

namespace demovm {

/// What a frame needs, besides its registers.
struct CallInfo {
  Value* result;
  uint32_t argument_count;
  uint32_t ending = 0;
};

class CallStack {
 public:
  /// Puts the stack back as it was, however a native call ends.
  class Mark {
   public:
    explicit Mark(CallStack& stack) : stack_(stack), frame_(stack.frame), top_(stack.top) {}
    Mark(const Mark&) = delete;
    ~Mark() {
      stack_.frame = frame_;
      stack_.top = top_;
    }

   private:
    CallStack& stack_;
    Frame* frame_;
    Value* top_;
  };

  CallStack();

  /// There is always room here for an instruction's listed arguments.
  Value* next_registers() const { return reinterpret_cast<Frame*>(top)->registers(); }
  bool has_room_for(size_t registers) const { return next_registers() + registers <= limit_; }

  /// The frame is a native one until it is given a pc.
  Frame* push(const CallInfo& call, size_t registers) {
    auto* const next =
        new (top) Frame{frame, nullptr, call.result, 0, call.ending, call.argument_count};
    top = next->registers() + registers;
    return frame = next;
  }
  Frame* pop(Frame* innermost) {
    top = reinterpret_cast<Value*>(innermost);
    return frame = innermost->caller;
  }
  /// Drops all the frames within `script_frame`, for an exception. What they and that frame hold
  /// stays alive until forget_unwound(), so that if nothing catches it, a profile can still show
  /// that.
  void unwind_to(Frame* script_frame);
  void forget_unwound() { unwound_.clear(); }
  /// Makes roots of the next frame's first registers, without pushing it. Undo this with a Mark.
  void protect_next(size_t registers);

  void clear_dead_registers() const;
  void visit_roots(RootVisitor& visitor);

 private:
  Reservation memory_;
  Value* limit_;
  std::vector<Value> unwound_;

 public:
  Frame* frame = nullptr;
  /// Everything below this is a frame's header or a valid value.
  Value* top;
  /// For results that nobody wants. It is no root, and is never read.
  Value discarded;
};

}  // namespace demovm
