// Promise and its prototype.
#include "builtins/promise.h"

#include "builtins/builtins.h"

namespace demovm {
namespace {

bool is_plain_constructor(Vm& vm, Value constructor) {
  return constructor.is_identical(vm.intrinsics.promise_constructor);
}

Value construct_promise(Vm& vm, const CallArgs& args) {
  require_new(vm, args);
  const auto executor = require_callable(vm, args[0]);
  const auto promise = new_instance<Promise>(vm, args, vm.intrinsics.promise_prototype);
  run_executor(vm, promise, executor, Value::undefined());
  return promise;
}

Value receive_resolving_functions(Vm& vm, const CallArgs& args) {
  auto* const functions = args.callee->data.as<ValueArray>();
  if (!functions->at(0).is_undefined() || !functions->at(1).is_undefined()) {
    throw_type_error(vm, "Promise executor has already been invoked with non-undefined arguments");
  }
  functions->set(vm, 0, args[0]);
  functions->set(vm, 1, args[1]);
  return Value::undefined();
}

Local<Object> new_settled(Vm& vm, Handle<Value> constructor, Handle<Value> outcome,
                          bool is_rejection) {
  if (is_plain_constructor(vm, constructor)) {
    auto promise = new_promise(vm);
    (is_rejection ? reject_promise : resolve_promise)(vm, promise, outcome);
    return promise;
  }
  const Capability capability = new_capability(vm, constructor);
  call(vm, is_rejection ? capability.reject : capability.resolve, Value::undefined(), outcome);
  return capability.promise;
}

Local<Value> cast_to_promise(Vm& vm, Handle<Value> constructor, Handle<Value> value) {
  if (value->is<Promise>() && get(vm, value, vm.names.constructor)->is_identical(constructor)) {
    return Local(vm, value);
  }
  return new_settled(vm, constructor, value, false);
}

Value promise_resolve(Vm& vm, const CallArgs& args) {
  return cast_to_promise(vm, this_as<Object>(vm, args), args[0]);
}

Value promise_reject(Vm& vm, const CallArgs& args) {
  return new_settled(vm, args.this_value, args[0], true);
}

Value promise_then(Vm& vm, const CallArgs& args) {
  const auto promise = this_as<Promise>(vm, args);
  const auto constructor = species_constructor(vm, promise, vm.intrinsics.promise_constructor);
  if (is_plain_constructor(vm, constructor)) {
    const auto derived = new_promise(vm);
    add_reaction(vm, promise, args[0], args[1], derived);
    return derived;
  }
  const Capability derived = new_capability(vm, constructor);
  add_reaction(vm, promise, args[0], args[1], capture(vm, derived.resolve, derived.reject));
  return derived.promise;
}

Value promise_catch(Vm& vm, const CallArgs& args) {
  return call_then(vm, args.this_value, Value::undefined(), args[0]);
}

template <bool is_rejection>
Value repeat_outcome(Vm& vm, const CallArgs& args) {
  if (is_rejection) throw_value(vm, args.callee->data);
  return args.callee->data;
}

// Captures the callback and the constructor.
template <bool is_rejection>
Value run_finally(Vm& vm, const CallArgs& args) {
  const auto result = call(vm, captured(vm, args, 0), Value::undefined());
  const auto promise = cast_to_promise(vm, captured(vm, args, 1), result);
  return call_then(vm, promise,
                   new_native_closure(vm, {"", 0, repeat_outcome<is_rejection>}, args[0]));
}

Value promise_finally(Vm& vm, const CallArgs& args) {
  const auto promise = this_as<Object>(vm, args);
  const auto constructor = species_constructor(vm, promise, vm.intrinsics.promise_constructor);
  if (!args[0]->is_callable()) return call_then(vm, promise, args[0], args[0]);
  const auto captures = capture(vm, args[0], constructor);
  return call_then(vm, promise, new_native_closure(vm, {"", 1, run_finally<false>}, captures),
                   new_native_closure(vm, {"", 1, run_finally<true>}, captures));
}

}  // namespace

Capability new_capability(Vm& vm, Handle<Value> constructor) {
  require_constructor(vm, constructor);
  const auto functions = capture(vm, Value::undefined(), Value::undefined());
  const auto promise = construct(
      vm, constructor, new_native_closure(vm, {"", 2, receive_resolving_functions}, functions));
  if (!functions->at(0).is_callable() || !functions->at(1).is_callable()) {
    throw_type_error(vm, "Promise resolve or reject function is not callable");
  }
  return {promise, Local(vm, functions->at(0)), Local(vm, functions->at(1))};
}

void install_promise(Vm& vm) {
  const auto constructor = define_constructor(vm, {"Promise", 1, construct_promise, Purity::Pure},
                                              vm.intrinsics.promise_prototype);
  vm.intrinsics.promise_constructor.set(constructor);
  Builder(vm, constructor)
      .pure("resolve", 1, promise_resolve)
      .pure("reject", 1, promise_reject)
      .species();
  install_promise_combinators(vm);
  Builder(vm, vm.intrinsics.promise_prototype)
      .impure("then", 2, promise_then)
      .impure("catch", 1, promise_catch)
      .impure("finally", 1, promise_finally)
      .tag("Promise");
}

}  // namespace demovm
