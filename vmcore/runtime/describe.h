// Names for messages, snapshots and previews. Nothing here allocates in the heap or runs script.
#pragma once

#include <optional>

#include "runtime/object.h"

namespace demovm {

// A short form for an error message: 5, "text", #<Point>.
std::string describe(Value value);

// A data property, own or inherited. The hole if there is none, or if it is an accessor.
Value peek_property(Object* object, PropertyKey key);
// The same as UTF-8, or nothing unless it is a string.
std::string peek_text(Object* object, PropertyKey key);
// The number of elements or entries, for the kinds of object that show one.
std::optional<size_t> item_count(Vm& vm, Object* object);

std::string function_name(Vm& vm, Object* function);

// The function that made objects of this shape, or that their prototype names. May be null.
Object* constructor_of(Vm& vm, const Shape* shape);

// The constructor's name, else the toStringTag, else "Object". The same for all objects of a shape.
std::string class_name(Vm& vm, const Shape* shape);

}  // namespace demovm
