// Promises and their reactions.
#pragma once

#include "runtime/object.h"

namespace demovm {

// One `then` or `await` that is waiting.
struct PromiseReaction : Cell {
  static constexpr KindRange kinds{CellKind::PromiseReaction};

  Field<PromiseReaction> next;
  Field<> on_fulfilled;  // Each a function or undefined.
  Field<> on_rejected;
  // Who gets the outcome: a Promise, a ValueArray of resolve and reject functions, or an awaiting
  // Generator.
  Field<> dependent;

  void visit(auto& v) {
    v.field("next", next);
    v.field("fulfill_handler", on_fulfilled);
    v.field("reject_handler", on_rejected);
    v.field("dependent", dependent);
  }
};

enum class PromiseState : uint8_t { Pending, Fulfilled, Rejected };

struct Promise : Object {
  static constexpr KindRange kinds{CellKind::Promise};

  Field<> result;
  Field<PromiseReaction> reactions;  // Newest first.
  PromiseState state = PromiseState::Pending;
  bool is_handled = false;

  void visit(auto& v) {
    v.field("result", result);
    v.field("reactions", reactions);
  }
};

Local<Promise> new_promise(Vm& vm);
// Call one of these two, once. Resolving follows a thenable.
void resolve_promise(Vm& vm, Handle<Promise> promise, Handle<Value> resolution);
void reject_promise(Vm& vm, Handle<Promise> promise, Handle<Value> reason);

// Calls `executor` with the functions that settle the promise, and rejects with whatever it throws.
void run_executor(Vm& vm, Handle<Promise> promise, Handle<Value> executor,
                  Handle<Value> this_value);

// `dependent` is as in PromiseReaction, or undefined.
void add_reaction(Vm& vm, Handle<Promise> promise, Handle<Value> on_fulfilled,
                  Handle<Value> on_rejected, Handle<Value> dependent);

// As Promise.resolve does. May throw.
Local<Promise> to_promise(Vm& vm, Handle<Value> value);
// Has resume_async() called with the outcome of `value`. May throw.
void await_value(Vm& vm, Handle<Value> value, Handle<Object> coroutine);
// The interpreter defines this.
void resume_async(Vm& vm, Handle<Object> coroutine, Handle<Value> outcome, bool is_rejection);

// The oldest promise that was rejected and still has no handler, or null. Ask once the microtasks
// have run.
Local<Promise> take_unhandled_rejection(Vm& vm);

}  // namespace demovm
