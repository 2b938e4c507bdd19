// The lookup under all of runtime/properties.h. It knows the exotic objects: arrays, typed arrays,
// string wrappers, mapped arguments and lazy functions.
#pragma once

#include "runtime/properties.h"
#include "runtime/typed_array.h"

namespace demovm {

// Raw, so stale at the next allocation.
struct OwnProperty {
  Value value;  // An Accessor, for such a property. The hole if there is none.
  Attributes attributes = attribute::none;
  Value* location = nullptr;  // Null if the value is computed.

  explicit operator bool() const { return !value.is_hole(); }
  bool has(Attributes flag) const { return (attributes & flag) != 0; }
};

// May allocate. Runs no script.
OwnProperty find_own(Vm& vm, Handle<Object> object, Handle<PropertyKey> key);

bool is_array_length(Vm& vm, const Object* object, PropertyKey key);
// A typed array answers for every key that spells a number, and its prototypes are not asked.
bool is_typed_array_element(const Object* object, PropertyKey key);
void set_typed_array_element(Vm& vm, Handle<TypedArray> array, Handle<PropertyKey> key,
                             Handle<Value> value);
// The parameter that this element aliases, or null.
Value* mapped_argument(Object* object, PropertyKey key);
void unmap_argument(Object* object, PropertyKey key);

// Returns false or throws. The message has "{}" where the key goes.
bool refuse(Vm& vm, OnFailure on_failure, std::string_view message, PropertyKey key);

}  // namespace demovm
