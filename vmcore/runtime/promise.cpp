#include "runtime/promise.h"

#include "interpreter/generator.h"
#include "runtime/properties.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

using Settle = void (*)(Vm&, Handle<Promise>, Handle<Value>);

// The two resolving functions share a box, which holds the promise until either is called.
template <Settle settle>
Value settle_once(Vm& vm, const CallArgs& args) {
  auto* const box = args.callee->data.as<ValueArray>();
  if (box->at(0).is_hole()) return Value::undefined();
  const Local promise(vm, box->at(0).as<Promise>());
  box->set(vm, 0, Value::hole());
  settle(vm, promise, args[0]);
  return Value::undefined();
}

void pass_on(Vm& vm, Handle<Value> dependent, Handle<Value> outcome, bool is_rejection) {
  if (dependent->is<Promise>()) {
    (is_rejection ? reject_promise : resolve_promise)(vm, dependent.as<Promise>(), outcome);
  } else if (dependent->is<Generator>()) {
    resume_async(vm, dependent.as<Object>(), outcome, is_rejection);
  } else if (const auto* const functions = dependent->try_as<ValueArray>()) {
    call(vm, Local(vm, functions->at(is_rejection ? 1 : 0)), Value::undefined(), outcome);
  }
}

void run_reaction(Vm& vm, Handle<Value> reaction, Handle<Value> argument, Handle<Value> rejected) {
  const auto* const waiting = reaction->as<PromiseReaction>();
  bool is_rejection = rejected->is_true();
  const Local handler(vm, is_rejection ? waiting->on_rejected.get() : waiting->on_fulfilled.get());
  const Local dependent(vm, waiting->dependent.get());
  Local outcome(vm, argument);
  if (!handler->is_undefined()) {
    try {
      outcome = call(vm, handler, Value::undefined(), argument);
      is_rejection = false;
    } catch (const ScriptException&) {
      outcome = vm.take_exception();
      is_rejection = true;
    }
  }
  pass_on(vm, dependent, outcome, is_rejection);
}

void follow_thenable(Vm& vm, Handle<Value> promise, Handle<Value> thenable, Handle<Value> then) {
  run_executor(vm, promise.as<Promise>(), then, thenable);
}

void schedule(Vm& vm, const Promise* promise, const PromiseReaction* reaction) {
  vm.enqueue_microtask(run_reaction, reaction, promise->result,
                       Value::boolean(promise->state == PromiseState::Rejected));
}

void settle(Vm& vm, Promise* promise, PromiseState state, Value result) {
  assert(promise->state == PromiseState::Pending);
  vm.check_write(promise);
  promise->state = state;
  promise->result.set(vm, result);

  PromiseReaction* oldest_first = nullptr;
  while (PromiseReaction* const reaction = promise->reactions) {
    promise->reactions.set(vm, reaction->next);
    reaction->next.set(vm, oldest_first);
    oldest_first = reaction;
  }
  while (PromiseReaction* const reaction = oldest_first) {
    oldest_first = reaction->next;
    reaction->next.clear();
    schedule(vm, promise, reaction);
  }
}

void note_rejection(Vm& vm, Handle<Promise> promise) {
  auto& rejected = vm.rejected_promises;
  // Most get a handler at once, and need not be kept until the microtasks have run.
  while (!rejected.empty() && rejected.back()->as<Promise>()->is_handled) rejected.pop_back();
  rejected.emplace_back(vm, RootGroup::Microtasks, promise);
}

}  // namespace

Local<Promise> new_promise(Vm& vm) {
  return Local(vm, allocate_object<Promise>(vm, vm.intrinsics.promise_shape));
}

void resolve_promise(Vm& vm, Handle<Promise> promise, Handle<Value> resolution) {
  if (resolution->is_identical(promise)) {
    return reject_promise(
        vm, promise, new_error(vm, ErrorType::TypeError, "Chaining cycle detected for promise"));
  }
  if (resolution->is_object()) {
    try {
      const auto then = get(vm, resolution, vm.names.then);
      if (then->is_callable())
        return vm.enqueue_microtask(follow_thenable, promise, resolution, then);
    } catch (const ScriptException&) {
      return reject_promise(vm, promise, vm.take_exception());
    }
  }
  settle(vm, promise, PromiseState::Fulfilled, resolution);
}

void reject_promise(Vm& vm, Handle<Promise> promise, Handle<Value> reason) {
  settle(vm, promise, PromiseState::Rejected, reason);
  if (!promise->is_handled && !vm.forbids_side_effects()) note_rejection(vm, promise);
}

void run_executor(Vm& vm, Handle<Promise> promise, Handle<Value> executor,
                  Handle<Value> this_value) {
  const Local box(vm, ValueArray::allocate(vm, 1));
  box->set(vm, 0, promise);
  const auto resolve = new_native_closure(vm, {"", 1, settle_once<resolve_promise>}, box);
  const auto reject = new_native_closure(vm, {"", 1, settle_once<reject_promise>}, box);
  try {
    call(vm, executor, this_value, resolve, reject);
  } catch (const ScriptException&) {
    call(vm, reject, Value::undefined(), vm.take_exception());
  }
}

void add_reaction(Vm& vm, Handle<Promise> promise, Handle<Value> on_fulfilled,
                  Handle<Value> on_rejected, Handle<Value> dependent) {
  vm.check_write(promise);
  auto* const reaction = vm.heap.make<PromiseReaction>();
  reaction->on_fulfilled.init(on_fulfilled->is_callable() ? *on_fulfilled : Value::undefined());
  reaction->on_rejected.init(on_rejected->is_callable() ? *on_rejected : Value::undefined());
  reaction->dependent.init(dependent);
  promise->is_handled = true;
  if (promise->state != PromiseState::Pending) return schedule(vm, promise, reaction);
  reaction->next.init(promise->reactions);
  promise->reactions.set(vm, reaction);
}

Local<Promise> to_promise(Vm& vm, Handle<Value> value) {
  Local<Promise> promise(vm);
  if (value->is<Promise>() &&
      get(vm, value, vm.names.constructor)->is_identical(vm.intrinsics.promise_constructor)) {
    promise = value.as<Promise>();
  } else {
    promise = new_promise(vm);
    resolve_promise(vm, promise, value);
  }
  return promise;
}

void await_value(Vm& vm, Handle<Value> value, Handle<Object> coroutine) {
  add_reaction(vm, to_promise(vm, value), Value::undefined(), Value::undefined(), coroutine);
}

Local<Promise> take_unhandled_rejection(Vm& vm) {
  while (!vm.rejected_promises.empty()) {
    Local promise(vm, vm.rejected_promises.front()->as<Promise>());
    vm.rejected_promises.pop_front();
    if (!promise->is_handled) return promise;
  }
  return Local<Promise>(vm);
}

}  // namespace demovm
