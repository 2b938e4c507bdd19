// RegExp objects, for the rest of the VM.
#pragma once

#include "runtime/builtin_objects.h"

namespace demovm {

// As a literal makes. Throws a SyntaxError. Cheap while an equal expression is alive.
Local<RegExp> new_regexp(Vm& vm, Handle<String> source, Handle<String> flags);

// The specification's IsRegExp, which may run script.
bool is_regexp(Vm& vm, Handle<Value> value);

// "/source/flags". Does not allocate in the heap.
std::string regexp_literal_text(const RegExp* regexp);

}  // namespace demovm
