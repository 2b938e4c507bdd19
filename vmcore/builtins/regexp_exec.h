// Matching, for the files that define RegExp's methods.
#pragma once

#include "builtins/builder.h"
#include "regexp/matcher.h"

namespace demovm {

inline regexp::Program& code_of(const RegExpProgram* program) {
  return *static_cast<regexp::Program*>(program->code);
}
inline regexp::Flags flags_of(const RegExp* regexp) { return code_of(regexp->program).flags(); }

// Throws a SyntaxError.
Local<RegExpProgram> find_program(Vm& vm, Handle<String> source, Handle<String> flags);

// An evaluation without side effects must not change RegExp.$1 for the program that it interrupts.
inline regexp::Matcher& matcher_of(Vm& vm) {
  return vm.forbids_side_effects() ? vm.regexp_matcher->spare() : *vm.regexp_matcher;
}

// Subjects are flat. It allows interrupts. After a match, last_captures() says where it is.
bool run_program(Vm& vm, Handle<RegExpProgram> program, Handle<String> subject, uint64_t start);
// The same, but from lastIndex and updating it, as the flags say. Gives the program that matched,
// or null.
Local<RegExpProgram> run_regexp(Vm& vm, Handle<RegExp> regexp, Handle<String> subject);
inline std::span<const regexp::Capture> last_captures(Vm& vm) { return matcher_of(vm).captures(); }

// A string, or undefined.
Local<Value> capture_value(Vm& vm, Handle<String> subject, regexp::Capture capture);
// The `groups` of the last match, or undefined.
Local<Value> new_groups_object(Vm& vm, Handle<RegExpProgram> program, Handle<String> subject);

uint64_t get_last_index(Vm& vm, Handle<Object> regexp);
void set_last_index(Vm& vm, Handle<Object> regexp, uint64_t index);

// Each gives an array or null. The second calls whatever `exec` the object has.
Local<Value> builtin_exec(Vm& vm, Handle<RegExp> regexp, Handle<String> subject);
Local<Value> generic_exec(Vm& vm, Handle<Object> regexp, Handle<String> subject);

// Whether script cannot tell if the steps of the specification are skipped for this object, since
// its `exec` and its flags are the built-in ones. Does not allocate.
bool is_plain_regexp(Vm& vm, Object* object);

// Symbol.match, Symbol.replace and the like.
void install_regexp_protocol(Vm& vm);
// RegExp.$1 and the like.
void install_regexp_statics(Vm& vm);

}  // namespace demovm
