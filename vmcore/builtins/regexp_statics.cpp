// RegExp.$1 and the other old properties that describe the last match.
#include <utility>

#include "builtins/regexp_exec.h"

namespace demovm {
namespace {

using regexp::Capture;

// Such an evaluation keeps no record of its own matches, so it could give a wrong answer.
void refuse_if_side_effects_are_forbidden(Vm& vm) {
  vm.check_write(vm.intrinsics.regexp_constructor);
}

std::span<const Capture> captures_of(Vm& vm) {
  refuse_if_side_effects_are_forbidden(vm);
  return last_captures(vm);
}

Capture group_of_last_match(Vm& vm, size_t group) {
  return group < captures_of(vm).size() ? captures_of(vm)[group] : Capture{};
}

Value text_of(Vm& vm, Capture capture) {
  if (!capture.is_set()) return vm.names.empty;
  return capture_value(vm, vm.intrinsics.regexp_last_input, capture);
}

template <size_t group>
Value get_group(Vm& vm, const CallArgs& /*args*/) {
  return text_of(vm, group_of_last_match(vm, group));
}

Value get_last_group(Vm& vm, const CallArgs& /*args*/) {
  return text_of(vm, captures_of(vm).size() > 1 ? captures_of(vm).back() : Capture{});
}

Value get_input(Vm& vm, const CallArgs& /*args*/) {
  refuse_if_side_effects_are_forbidden(vm);
  return vm.intrinsics.regexp_last_input;
}

Value get_left_context(Vm& vm, const CallArgs& /*args*/) {
  return text_of(vm, {0, std::max(group_of_last_match(vm, 0).start, 0)});
}

Value get_right_context(Vm& vm, const CallArgs& /*args*/) {
  const auto length = static_cast<int32_t>(vm.intrinsics.regexp_last_input->length);
  return text_of(vm, {group_of_last_match(vm, 0).end, length});
}

template <size_t... index>
void define_numbered_groups(Builder& constructor, std::index_sequence<index...> /*indices*/) {
  (constructor.getter('$' + std::to_string(index + 1), get_group<index + 1>), ...);
}

}  // namespace

void install_regexp_statics(Vm& vm) {
  Builder constructor(vm, vm.intrinsics.regexp_constructor);
  const auto define = [&constructor](const char* name, const char* short_name, NativeEntry entry) {
    constructor.getter(name, entry).getter(short_name, entry);
  };
  define("input", "$_", get_input);
  define("lastMatch", "$&", get_group<0>);
  define("lastParen", "$+", get_last_group);
  define("leftContext", "$`", get_left_context);
  define("rightContext", "$'", get_right_context);
  define_numbered_groups(constructor, std::make_index_sequence<9>());
}

}  // namespace demovm
