// What Promise's methods share with its combinators.
#pragma once

#include "builtins/builder.h"
#include "runtime/promise.h"

namespace demovm {

// A promise of any class, and the functions that settle it.
struct Capability {
  Local<Object> promise;
  Local<Value> resolve;
  Local<Value> reject;
};
Capability new_capability(Vm& vm, Handle<Value> constructor);

// promise.then(...), whatever that is now.
template <typename... Handlers>
Local<Value> call_then(Vm& vm, Handle<Value> promise, const Handlers&... handlers) {
  return call(vm, get(vm, promise, vm.names.then), promise, handlers...);
}

// What a native closure captures: a ValueArray of these.
template <typename... Items>
Local<ValueArray> capture(Vm& vm, const Items&... items) {
  Local captures(vm, ValueArray::allocate(vm, sizeof...(items)));
  size_t index = 0;
  (captures->set(vm, index++, *Handle<Value>(items)), ...);
  return captures;
}

inline Local<Value> captured(Vm& vm, const CallArgs& args, size_t index) {
  return Local(vm, args.callee->data.as<ValueArray>()->at(index));
}

void install_promise_combinators(Vm& vm);

}  // namespace demovm
