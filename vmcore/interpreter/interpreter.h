// The state of running script: the stack of frames, the caches, and the hooks that profilers use.
// To call a function see runtime/function.h, and to run source text interpreter/scripts.h.
#pragma once

#include <atomic>

#include "heap/reservation.h"
#include "interpreter/frame.h"
#include "interpreter/inline_caches.h"
#include "interpreter/scripts.h"

namespace demovm {

class InterruptHandler {
 public:
  /// Runs before the next instruction after a request. It may collect, run script, and throw a
  /// Termination.
  virtual void on_interrupt() = 0;
  /// Runs if a request is pending when a native function, whose frame is then the innermost,
  /// returns or calls a function. It may only read the frames. The request stays pending.
  virtual void on_native_sample() = 0;

 protected:
  ~InterruptHandler() = default;
};

struct ThrowSite {
  /// Null if nothing has been thrown by script.
  std::shared_ptr<const CompiledScript> script;
  SourceRange range;
};

class Interpreter {
 public:
  explicit Interpreter(Vm& vm);

  /// The innermost frame, or null if nothing is running.
  Frame* frame() const { return frame_; }
  /// The innermost frame that is not a native function's, or null.
  Frame* script_frame() const;

  void set_interrupt_handler(InterruptHandler* handler) { interrupt_handler_ = handler; }
  /// Safe on any thread, and in a signal handler.
  void request_interrupt() { dispatch_.store(tables_.interrupting); }
  bool is_interrupt_pending() const {
    return dispatch_.load(std::memory_order_relaxed) == tables_.interrupting;
  }
  /// For an event loop: runs the handler now if a request is pending.
  void handle_interrupt();

  /// Where the latest exception was thrown, or the latest syntax error found.
  const ThrowSite& throw_site() const { return throw_site_; }
  void set_throw_site(ThrowSite site) { throw_site_ = std::move(site); }
  /// Makes the instruction being run the throw site.
  void note_throw();

  ScriptRegistry& scripts() { return scripts_; }
  /// Has a property for each top-level `let`, `const` and `class`; a hole until it is initialised.
  Handle<Object> global_lexicals();

  // For the Vm.
  void prepare_for_collection(Collection collection);
  void visit_roots(RootVisitor& visitor);
  /// Follows Vm::forbids_side_effects().
  void select_dispatch_table();

  InlineCaches caches;

 private:
  friend class Machine;
  friend class CallStack;

  using DispatchTable = const void* const*;
  struct DispatchTables {
    DispatchTable plain;
    /// Checks each instruction for side effects first.
    DispatchTable guarded;
    DispatchTable interrupting;
  };

  std::atomic<DispatchTable> dispatch_;
  Frame* frame_ = nullptr;
  /// Everything below this is a frame's header or a valid value.
  Value* top_;
  Value* limit_;
  Vm& vm_;
  Reservation stack_;
  DispatchTables tables_{};
  InterruptHandler* interrupt_handler_ = nullptr;
  ThrowSite throw_site_;
  ScriptRegistry scripts_;
  Root<Object> global_lexicals_;
};

}  // namespace demovm
