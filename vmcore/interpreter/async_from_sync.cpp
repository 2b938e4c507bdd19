// The specification's async-from-sync iterator.
#include "interpreter/async_from_sync.h"

#include "builtins/promise.h"

namespace demovm {
namespace {

Value wrap_value(Vm& vm, const CallArgs& args) {
  return new_iterator_result(vm, args[0], args.callee->data.is_true());
}

/// Promises the result that `step` returns, with its value awaited.
template <class Step>
Value promise_result(Vm& vm, const Step& step) {
  const auto promise = new_promise(vm);
  try {
    const Local<Value> result = step();
    require_result_object(vm, result);
    const bool done = to_boolean(get(vm, result, vm.names.done));
    const auto value = to_promise(vm, get(vm, result, vm.names.value));
    add_reaction(vm, value, new_native_closure(vm, {"", 1, wrap_value}, Value::boolean(done)),
                 Value::undefined(), promise);
  } catch (const ScriptException&) {
    reject_promise(vm, promise, vm.take_exception());
  }
  return promise;
}

// Both capture the inner iterator and its `next`.

Value async_next(Vm& vm, const CallArgs& args) {
  return promise_result(vm, [&] { return call(vm, captured(vm, args, 1), captured(vm, args, 0)); });
}

Value async_return(Vm& vm, const CallArgs& args) {
  const auto iterator = captured(vm, args, 0);
  return promise_result(vm, [&]() -> Local<Value> {
    const auto method = get_method(vm, iterator, vm.names.return_method);
    if (method->is_undefined()) return new_iterator_result(vm, method, true);
    return call(vm, method, iterator);
  });
}

}  // namespace

IteratorRecord make_async(Vm& vm, const IteratorRecord& inner) {
  const auto data = capture(vm, inner.iterator, inner.next);
  const auto iterator = new_object(vm, Value::null(), 1);
  put_own(vm, iterator, vm.names.return_method,
          new_native_closure(vm, {"return", 1, async_return}, data));
  return {iterator, new_native_closure(vm, {"next", 1, async_next}, data)};
}

}  // namespace demovm
