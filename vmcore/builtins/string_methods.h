// What the files that define String's methods share.
#pragma once

#include "builtins/builder.h"

namespace demovm {

// Throws a TypeError if `this` is null or undefined.
void require_coercible_this(Vm& vm, const CallArgs& args);
// `this` as a flat string.
Local<String> this_string(Vm& vm, const CallArgs& args);

// A position as substring() takes it: clamped to the length, and `fallback` if undefined.
inline uint32_t to_position(Vm& vm, Handle<Value> value, uint32_t length, uint32_t fallback) {
  return value->is_undefined() ? fallback : std::min<uint64_t>(to_length(vm, value), length);
}

// Those that search, by text or by regular expression.
void install_string_patterns(Vm& vm);
// Those that need Unicode's tables.
void install_string_unicode(Vm& vm);
// bold(), link() and the like.
void install_string_html(Vm& vm);

}  // namespace demovm
