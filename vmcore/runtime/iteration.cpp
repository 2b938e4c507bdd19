#include "runtime/iteration.h"

#include "runtime/collections.h"
#include "runtime/conversions.h"
#include "runtime/describe.h"
#include "runtime/properties.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

Local<Value> step_array(Vm& vm, Handle<ArrayIterator> iterator) {
  const Local iterated(vm, iterator->iterated.get());
  if (*iterated == nullptr) return Local<Value>(vm);
  const uint64_t index = iterator->index;
  const uint64_t length = iterated->is<TypedArray>() ? iterated->as<TypedArray>()->length
                                                     : length_of_array_like(vm, iterated);
  if (index >= length) {
    iterator->iterated.clear();
    return Local<Value>(vm);
  }
  iterator->index = index + 1;
  const Immediate key = Value::number(static_cast<double>(index));
  if (iterator->yields == IterationKind::Keys) return Local(vm, key);
  if (iterator->yields == IterationKind::Values) return get_index(vm, iterated, index);
  return new_pair(vm, key, get_index(vm, iterated, index));
}

Local<Value> step_string(Vm& vm, Handle<StringIterator> iterator) {
  const Local string(vm, iterator->iterated.get());
  const uint32_t start = iterator->index;
  if (*string == nullptr || start == string->length) {
    iterator->iterated.clear();
    return Local<Value>(vm);
  }
  iterator->index += string->view().code_point_at(start) > 0xffff ? 2 : 1;
  return substring(vm, string, start, iterator->index);
}

Local<Value> step_collection(Vm& vm, CollectionIterator* iterator) {
  const auto* const entry = next_entry(vm, iterator);
  if (entry == nullptr) return Local<Value>(vm);
  const Value key = entry->key;
  const Value value = iterator->is<MapIterator>() ? Value(entry->value) : key;
  if (iterator->yields == IterationKind::Entries)
    return new_pair(vm, Local(vm, key), Local(vm, value));
  return Local(vm, iterator->yields == IterationKind::Keys ? key : value);
}

bool is_builtin_next(Vm& vm, const Object* iterator, Value next) {
  switch (iterator->kind()) {
    case CellKind::ArrayIterator: return next.is_identical(vm.intrinsics.array_iterator_next);
    case CellKind::StringIterator: return next.is_identical(vm.intrinsics.string_iterator_next);
    case CellKind::MapIterator: return next.is_identical(vm.intrinsics.map_iterator_next);
    case CellKind::SetIterator: return next.is_identical(vm.intrinsics.set_iterator_next);
    default: return false;
  }
}

}  // namespace

IteratorRecord get_iterator(Vm& vm, Handle<Value> iterable) {
  if (iterable->is_nullish()) return get_iterator(vm, iterable, Value::undefined());
  return get_iterator(vm, iterable, get(vm, iterable, vm.symbols.iterator));
}

IteratorRecord get_iterator(Vm& vm, Handle<Value> iterable, Handle<Value> method) {
  if (!method->is_callable()) throw_type_error(vm, describe(iterable) + " is not iterable");
  const auto iterator = call(vm, method, iterable);
  if (!iterator->is_object())
    throw_type_error(vm, "Result of the Symbol.iterator method is not an object");
  return {Local(vm, iterator.as<Object>()), get(vm, iterator, vm.names.next)};
}

Local<Value> step_builtin_iterator(Vm& vm, Handle<Object> iterator) {
  vm.check_write(iterator);
  if (iterator->is<ArrayIterator>()) return step_array(vm, iterator.as<ArrayIterator>());
  if (iterator->is<StringIterator>()) return step_string(vm, iterator.as<StringIterator>());
  return step_collection(vm, iterator->as<CollectionIterator>());
}

void require_result_object(Vm& vm, Value result) {
  if (!result.is_object())
    throw_type_error(vm, "Iterator result " + describe(result) + " is not an object");
}

Local<Value> iterator_step(Vm& vm, Handle<Object> iterator, Handle<Value> next) {
  vm.allow_interrupt();
  if (is_builtin_next(vm, iterator, next)) return step_builtin_iterator(vm, iterator);
  const auto result = call(vm, next, iterator);
  require_result_object(vm, result);
  if (result->as<Object>()->shape() == *vm.intrinsics.iterator_result_shape) {
    const Value* const slots = result->as<Object>()->inline_slots();
    return Local(vm, to_boolean(slots[1]) ? Value() : slots[0]);
  }
  if (to_boolean(get(vm, result, vm.names.done))) return Local<Value>(vm);
  return get(vm, result, vm.names.value);
}

void close_iterator(Vm& vm, Handle<Object> iterator) {
  const auto method = get_method(vm, iterator, vm.names.return_method);
  if (!method->is_undefined()) require_result_object(vm, call(vm, method, iterator));
}

void close_iterator_quietly(Vm& vm, Handle<Object> iterator) {
  const auto pending = vm.take_exception();
  try {
    close_iterator(vm, iterator);
  } catch (const ScriptException&) {
    vm.take_exception();
  }
  vm.set_exception(pending);
}

bool has_plain_iteration(Vm& vm, Value value) {
  if (!value.is<Array>()) return false;
  Object* const iterators = vm.intrinsics.array_iterator_prototype;
  return peek_property(value.as<Array>(), vm.symbols.iterator)
             .is_identical(vm.intrinsics.array_values) &&
         peek_property(iterators, vm.names.next).is_identical(vm.intrinsics.array_iterator_next) &&
         peek_property(iterators, vm.names.return_method).is_hole();
}

LocalList iterable_to_list(Vm& vm, Handle<Value> iterable) {
  // Gathered in the heap, so that an endless iterator meets its limit.
  const auto array = new_array(vm);
  iterate(vm, get_iterator(vm, iterable),
          [&](Handle<Value> value) { array_push(vm, array, value); });
  LocalList list(vm);
  for (uint32_t i = 0; i < array->length; ++i) list.push_back(get_index(vm, array, i));
  return list;
}

Local<Array> new_pair(Vm& vm, Handle<Value> first, Handle<Value> second) {
  auto pair = new_array(vm, 2);
  pair->data()[0] = first;
  pair->data()[1] = second;
  return pair;
}

Local<Object> new_iterator_result(Vm& vm, Handle<Value> value, bool done) {
  Object* const result = allocate_object(vm, vm.intrinsics.iterator_result_shape);
  result->inline_slots()[0] = value;
  result->inline_slots()[1] = Value::boolean(done);
  return Local(vm, result);
}

Local<ArrayIterator> new_array_iterator(Vm& vm, Handle<Object> iterated, IterationKind yields) {
  auto* const iterator = allocate_object<ArrayIterator>(vm, vm.intrinsics.array_iterator_shape);
  iterator->iterated.init(iterated);
  iterator->yields = yields;
  return Local(vm, iterator);
}

Local<StringIterator> new_string_iterator(Vm& vm, Handle<String> iterated) {
  flatten(vm, iterated);
  auto iterator = new_object<StringIterator>(vm, vm.intrinsics.string_iterator_prototype);
  iterator->iterated.init(iterated);
  return iterator;
}

}  // namespace demovm
