// The state of running script: the stack of frames, the caches, and the hooks that profilers use.
// To call a function see runtime/function.h, and to run source text interpreter/scripts.h.
#pragma once

#include <atomic>

#include "interpreter/call_stack.h"
#include "interpreter/inline_caches.h"
#include "interpreter/loop.h"
#include "interpreter/scripts.h"

namespace demovm {

class InterruptHandler {
 public:
  /// Runs after a request: before the next instruction, or at Vm::allow_interrupt(). It may
  /// collect, run script, and throw a Termination.
  virtual void on_interrupt() = 0;
  /// Runs if a request is pending after work that can take any time: when a native function, whose
  /// frame is then the innermost, returns or calls a function, and at the end of an instruction's
  /// general case. It may only read the frames. The request stays pending.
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
  Frame* frame() const { return stack.frame; }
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
  /// For a new exception. Makes the instruction being run the throw site.
  void note_throw();

  ScriptRegistry& scripts() { return scripts_; }
  /// Has a property for each top-level `let`, `const` and `class`; a hole until it is initialised.
  Handle<Object> global_lexicals() const { return global_lexicals_; }

  // For the Vm.
  void prepare_for_collection(Collection collection);
  void visit_roots(RootVisitor& visitor);
  /// Follows Vm::forbids_side_effects().
  void select_dispatch_table();

  // For the instructions.
  DispatchTable dispatch_table() const { return dispatch_.load(std::memory_order_relaxed); }
  void sample_native_if_asked() {
    if (is_interrupt_pending() && interrupt_handler_) [[unlikely]]
      interrupt_handler_->on_native_sample();
  }

  CallStack stack;
  InlineCaches caches;

 private:
  DispatchTable usual_table() const;

  Vm& vm_;
  DispatchTables tables_;
  std::atomic<DispatchTable> dispatch_;
  InterruptHandler* interrupt_handler_ = nullptr;
  ThrowSite throw_site_;
  ScriptRegistry scripts_;
  Root<Object> global_lexicals_;
};

}  // namespace demovm
