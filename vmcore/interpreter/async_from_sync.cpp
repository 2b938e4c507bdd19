// The specification's async-from-sync iterator.
#include "interpreter/async_from_sync.h"

#include "builtins/builder.h"
#include "runtime/promise.h"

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
    require_object(vm, result);
    const bool done = to_boolean(get(vm, result, vm.names.done));
    const auto value = to_promise(vm, get(vm, result, vm.names.value));
    add_reaction(vm, value, new_native_closure(vm, {"", 1, wrap_value}, Value::boolean(done)),
                 Value::undefined(), promise);
  } catch (const ScriptException&) {
    reject_promise(vm, promise, vm.take_exception());
  }
  return promise;
}

// Both keep the inner iterator and its `next` in an array.

Value async_next(Vm& vm, const CallArgs& args) {
  const auto* inner = args.callee->data.as<ValueArray>();
  const Local iterator(vm, inner->at(0));
  const Local next(vm, inner->at(1));
  return promise_result(vm, [&] { return call(vm, next, iterator); });
}

Value async_return(Vm& vm, const CallArgs& args) {
  const Local iterator(vm, args.callee->data.as<ValueArray>()->at(0));
  return promise_result(vm, [&]() -> Local<Value> {
    const auto method = get_method(vm, iterator, vm.names.return_method);
    if (method->is_undefined()) return new_iterator_result(vm, method, true);
    return call(vm, method, iterator);
  });
}

}  // namespace

IteratorRecord make_async(Vm& vm, const IteratorRecord& inner) {
  const Local data(vm, ValueArray::allocate(vm, 2));
  data->set(vm, 0, inner.iterator);
  data->set(vm, 1, inner.next);
  const auto iterator = new_object(vm, Value::null(), 1);
  put_own(vm, iterator, vm.names.return_method,
          new_native_closure(vm, {"return", 1, async_return}, data));
  return {iterator, new_native_closure(vm, {"next", 1, async_next}, data)};
}

}  // namespace demovm
