// JSON.parse and JSON.stringify, for callers in C++.
#pragma once

#include "runtime/string.h"

namespace demovm {

// `error_prefix` starts the message of a SyntaxError.
Local<Value> json_parse(Vm& vm, std::u16string_view text, std::string_view error_prefix = "");

// A string, or undefined.
Local<Value> json_stringify(Vm& vm, Handle<Value> value, Handle<Value> replacer = undefined_value,
                            Handle<Value> space = undefined_value);

}  // namespace demovm
