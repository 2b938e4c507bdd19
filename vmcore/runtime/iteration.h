// The iterator protocol, with short cuts for the built-in iterators.
#pragma once

#include "runtime/builtin_objects.h"
#include "runtime/errors.h"

namespace demovm {

struct IteratorRecord {
  Local<Object> iterator;
  Local<Value> next;
};

IteratorRecord get_iterator(Vm& vm, Handle<Value> iterable);
// For a Symbol.iterator method that has already been fetched.
IteratorRecord get_iterator(Vm& vm, Handle<Value> iterable, Handle<Value> method);

// Checks what a method of an iterator returned.
void require_result_object(Vm& vm, Value result);
// The next value, or the hole at the end. Built-in iterators make no result object.
Local<Value> iterator_step(Vm& vm, Handle<Object> iterator, Handle<Value> next);
void close_iterator(Vm& vm, Handle<Object> iterator);
// For leaving by an exception: whatever `return` throws is dropped, and the exception that is
// pending stays so.
void close_iterator_quietly(Vm& vm, Handle<Object> iterator);

// Calls each(Handle<Value>) for every value, and closes the iterator if that throws.
template <typename Each>
void iterate(Vm& vm, const IteratorRecord& record, Each&& each) {
  while (true) {
    const auto value = iterator_step(vm, record.iterator, record.next);
    if (value->is_hole()) return;
    try {
      each(Handle<Value>(value));
    } catch (const ScriptException&) {
      close_iterator_quietly(vm, record.iterator);
      throw;
    }
  }
}

// Whether this is an array whose iteration nobody has changed, so that reading it by index up to
// its current length does the same. Does not allocate.
bool has_plain_iteration(Vm& vm, Value value);
LocalList iterable_to_list(Vm& vm, Handle<Value> iterable);

// [first, second]
Local<Array> new_pair(Vm& vm, Handle<Value> first, Handle<Value> second);
// { value, done }
Local<Object> new_iterator_result(Vm& vm, Handle<Value> value, bool done);
Local<ArrayIterator> new_array_iterator(Vm& vm, Handle<Object> iterated, IterationKind yields);
Local<StringIterator> new_string_iterator(Vm& vm, Handle<String> iterated);
// One step of an array, string, map or set iterator: the value, or the hole at the end.
Local<Value> step_builtin_iterator(Vm& vm, Handle<Object> iterator);

}  // namespace demovm
