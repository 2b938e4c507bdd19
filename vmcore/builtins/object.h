// What Object shares with Reflect, Array and the collections.
#pragma once

#include "builtins/builder.h"

namespace demovm {

PropertyDescriptor to_descriptor(Vm& vm, Handle<Value> value);
// The descriptor object of an own property, or undefined.
Local<Value> describe_own_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key);
Local<Array> own_keys_array(Vm& vm, Handle<Object> object, KeyFilter filter);

// The prototype, or null as script sees it.
inline Value prototype_value(const Object* object) {
  return object->prototype() != nullptr ? Value(object->prototype()) : Value::null();
}
Handle<Value> require_object_or_null(Vm& vm, Handle<Value> value);

Value object_to_string(Vm& vm, const CallArgs& args);

// Calls add(key, value) for each [key, value] of an iterable.
template <typename Add>
void iterate_entries(Vm& vm, Handle<Value> iterable, Add&& add) {
  iterate(vm, get_iterator(vm, iterable), [&](Handle<Value> entry) {
    if (!entry->is_object())
      throw_type_error(vm, "Iterator value " + describe(entry) + " is not an entry object");
    const auto key = get_index(vm, entry, 0);
    add(key, get_index(vm, entry, 1));
  });
}

void install_object_prototype(Vm& vm);

}  // namespace demovm
