// The specification's type conversions. Those that take the Vm may run script and throw.
#pragma once

#include "runtime/object.h"

namespace demovm {

inline constexpr uint64_t max_safe_integer = (uint64_t{1} << 53) - 1;

inline bool to_boolean(Value value) {
  if (value.is_int32()) return value.as_int32() != 0;
  if (value.is_number()) return value.as_double() < 0 || value.as_double() > 0;
  if (!value.is_cell()) return value.is_true();
  return !value.is_string() || value.as<String>()->length != 0;
}

enum class PreferredType : uint8_t { Default, Number, String };
Local<Value> to_primitive(Vm& vm, Handle<Value> value, PreferredType hint = PreferredType::Default);
// Tries valueOf and toString, and not Symbol.toPrimitive.
Local<Value> ordinary_to_primitive(Vm& vm, Handle<Object> object, PreferredType hint);

double to_number_slowly(Vm& vm, Handle<Value> value);
inline double to_number(Vm& vm, Handle<Value> value) {
  return value->is_number() ? value->as_number() : to_number_slowly(vm, value);
}

int32_t wrap_large_to_int32(double number);
inline int32_t wrap_to_int32(double number) {
  const bool fits = number > -0x1p63 && number < 0x1p63;
  return fits ? static_cast<int32_t>(static_cast<int64_t>(number)) : wrap_large_to_int32(number);
}
inline int32_t to_int32(Vm& vm, Handle<Value> value) {
  return value->is_int32() ? value->as_int32() : wrap_to_int32(to_number(vm, value));
}
inline uint32_t to_uint32(Vm& vm, Handle<Value> value) { return to_int32(vm, value); }

// ToIntegerOrInfinity.
double to_integer(Vm& vm, Handle<Value> value);
uint64_t to_length(Vm& vm, Handle<Value> value);
uint64_t to_index(Vm& vm, Handle<Value> value);
// A position as slice() takes it: from the end if negative, clamped, `fallback` if undefined.
uint64_t to_relative_index(Vm& vm, Handle<Value> value, uint64_t length, uint64_t fallback);

// The result is flat.
Local<String> to_string(Vm& vm, Handle<Value> value);
// For text that is only passed on. Flattening at each step would make building it quadratic.
Local<String> to_string_or_rope(Vm& vm, Handle<Value> value);
std::string to_utf8(Vm& vm, Handle<Value> value);
Local<Object> to_object(Vm& vm, Handle<Value> value);
Local<PropertyKey> to_property_key(Vm& vm, Handle<Value> value);
Local<PrimitiveWrapper> new_wrapper(Vm& vm, Handle<Value> primitive, Handle<Object> prototype);

std::string number_to_text(double number);
// As Number("...") reads it.
double text_to_number(TextView text);
// White space and line terminators.
bool is_space(char16_t unit);

}  // namespace demovm
