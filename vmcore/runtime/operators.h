// The general cases of the language's operators. Those that take the Vm may allocate: comparing
// strings flattens them.
#pragma once

#include "runtime/object.h"

namespace demovm {

bool strict_equals(Vm& vm, Handle<Value> left, Handle<Value> right);
bool loose_equals(Vm& vm, Handle<Value> left, Handle<Value> right);
bool same_value(Vm& vm, Handle<Value> left, Handle<Value> right);
bool same_value_zero(Vm& vm, Handle<Value> left, Handle<Value> right);

// Converts `left` first. Unordered if either is NaN, so that `compare(...) <= 0` is `<=`.
std::partial_ordering compare(Vm& vm, Handle<Value> left, Handle<Value> right);

Local<Value> add(Vm& vm, Handle<Value> left, Handle<Value> right);
double exponentiate(double base, double exponent);

// An atom.
String* type_of(Vm& vm, Value value);
bool instance_of(Vm& vm, Handle<Value> value, Handle<Value> target);
bool ordinary_has_instance(Vm& vm, Handle<Value> constructor, Handle<Value> value);

}  // namespace demovm
