// The instructions behind for-of, for-in, spreading and array patterns.
#include "runtime/iteration.h"

#include "interpreter/activation.h"
#include "interpreter/async_from_sync.h"

namespace demovm {
namespace {

/// `operands` are the instruction's, for the error message.
IteratorRecord open(Activation now, const void* operands, Handle<Value> iterable) {
  const auto method = iterable->is_nullish() ? Local(now.vm, iterable)
                                             : get(now.vm, iterable, now.vm.symbols.iterator);
  if (!method->is_callable()) {
    throw_type_error(now.vm, now.subject(operands, iterable) + " is not iterable");
  }
  return get_iterator(now.vm, iterable, method);
}

void set_iteration(Activation now, const format::Open& op, const IteratorRecord& record) {
  now.set(op.iterator, record.iterator);
  // An integer would pass for an array's index. Calling either fails alike.
  now.set(op.next, record.next->is_int32() ? Value::undefined() : *record.next);
}

Local<Value> next_value(Activation now, const op::Step& op, Handle<Object> iterator) {
  if (!now[op.next]->is_int32()) return iterator_step(now.vm, iterator, now[op.next]);
  const int32_t index = now[op.next]->as_int32();
  if (static_cast<uint32_t>(index) >= iterator->as<Array>()->length) return Local<Value>(now.vm);
  now.set(op.next, Value::int32(static_cast<int32_t>(static_cast<uint32_t>(index) + 1)));
  return get_index(now.vm, iterator, static_cast<uint32_t>(index));
}

}  // namespace

void perform(Activation now, op::OpenIterator& op) {
  set_iteration(now, op, open(now, &op, now[op.iterable]));
}

void perform(Activation now, op::OpenIteration& op) {
  if (!has_plain_iteration(now.vm, now[op.iterable])) {
    return set_iteration(now, op, open(now, &op, now[op.iterable]));
  }
  now.set(op.iterator, now[op.iterable]);
  now.set(op.next, Value::int32(0));
}

void perform(Activation now, op::OpenAsyncIterator& op) {
  const Handle<Value> iterable = now[op.iterable];
  const auto method = get_method(now.vm, iterable, now.vm.symbols.async_iterator);
  set_iteration(now, op,
                method->is_undefined() ? make_async(now.vm, open(now, &op, iterable))
                                       : get_iterator(now.vm, iterable, method));
}

void perform(Activation now, op::Step& op) {
  if (now[op.iterator]->is_undefined()) return now.set(op.result, Value::undefined());
  // If the step throws, the iterator counts as finished and is not closed.
  const Local iterator(now.vm, now[op.iterator].as<Object>());
  now.set(op.iterator, Value::undefined());
  const auto value = next_value(now, op, iterator);
  if (value->is_hole()) return now.set(op.result, Value::undefined());
  now.set(op.iterator, iterator);
  now.set(op.result, value);
  now.jump(op.target);
}

void perform(Activation now, op::Close& op) {
  if (now[op.iterator]->is_undefined() || now[op.next]->is_int32()) return;
  close_iterator(now.vm, now[op.iterator].as<Object>());
}

void perform(Activation now, op::AppendSpread& op) {
  Vm& vm = now.vm;
  const auto array = now[op.object].as<Array>();
  if (has_plain_iteration(vm, now[op.value])) {
    const auto source = now[op.value].as<Array>();
    for (uint32_t i = 0; i < source->length; ++i) array_push(vm, array, get_index(vm, source, i));
  } else {
    iterate(vm, open(now, &op, now[op.value]),
            [&](Handle<Value> value) { array_push(vm, array, value); });
  }
}

void perform(Activation now, op::OpenKeys& op) {
  const auto object = now[op.iterable]->is_nullish() ? new_object(now.vm, Value::null())
                                                     : to_object(now.vm, now[op.iterable]);
  now.set(op.next, for_in_keys(now.vm, object));
  now.set(op.iterator, object);
}

void perform(Activation now, op::StepKeys& op) {
  const auto object = now[op.object].as<Object>();
  const auto keys = now[op.keys].as<ValueArray>();
  for (uint32_t index = now[op.index]->as_int32(); index < keys->length();) {
    const Local key(now.vm, keys->at(index++));
    // A key that has been deleted meanwhile is skipped.
    if (object->shape()->enumerable_keys.get() == *keys ||
        has_property(now.vm, object, to_property_key(now.vm, key))) {
      now.set(op.index, Value::number(index));
      now.set(op.result, key);
      return now.jump(op.target);
    }
  }
}

}  // namespace demovm
