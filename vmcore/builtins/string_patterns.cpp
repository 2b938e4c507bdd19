// The methods of String that search, by text or by regular expression.
#include <cmath>

#include "builtins/regexp.h"
#include "builtins/string_methods.h"
#include "builtins/text_search.h"

namespace demovm {
namespace {

Value position_value(size_t position) {
  return Value::int32(position == not_found ? -1 : static_cast<int32_t>(position));
}

Value string_index_of(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const auto part = to_string(vm, args[0]);
  const uint32_t from = to_position(vm, args[1], string->length, 0);
  return position_value(find_text(string->view(), part->view(), from));
}

Value string_last_index_of(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const auto part = to_string(vm, args[0]);
  const double wanted = to_number(vm, args[1]);
  const size_t from = std::isnan(wanted) ? not_found : to_length(vm, Value::number(wanted));
  return position_value(find_last_text(string->view(), part->view(), from));
}

Local<String> text_argument(Vm& vm, const CallArgs& args) {
  if (is_regexp(vm, args[0])) {
    throw_type_error(vm, "First argument to String.prototype." + args.callee->info->name +
                             " must not be a regular expression");
  }
  return to_string(vm, args[0]);
}

Value string_includes(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const auto part = text_argument(vm, args);
  const uint32_t from = to_position(vm, args[1], string->length, 0);
  return Value::boolean(find_text(string->view(), part->view(), from) != not_found);
}

Value string_starts_with(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const auto part = text_argument(vm, args);
  const uint32_t start = to_position(vm, args[1], string->length, 0);
  return Value::boolean(string->view().substr(start, part->length) == part->view());
}

Value string_ends_with(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const auto part = text_argument(vm, args);
  const uint32_t end = to_position(vm, args[1], string->length, string->length);
  return Value::boolean(part->length <= end &&
                        string->view().substr(end - part->length, part->length) == part->view());
}

enum class Matches : uint8_t { First, All };

// Lets a pattern that has the method `symbol` do the work. Gives the hole if it has none.
template <typename... Rest>
Local<Value> defer_to_pattern(Vm& vm, const CallArgs& args, Handle<PropertyKey> symbol,
                              Matches matches, const Rest&... rest) {
  require_coercible_this(vm, args);
  const auto pattern = args[0];
  if (!pattern->is_object()) return Local<Value>(vm);
  if (matches == Matches::All && is_regexp(vm, pattern)) {
    const auto flags = get(vm, pattern, vm.names.flags);
    if (flags->is_nullish() || to_utf8(vm, flags).find('g') == not_found) {
      throw_type_error(vm, args.callee->info->name + " must be called with a global RegExp");
    }
  }
  const auto method = get_method(vm, pattern, symbol);
  if (method->is_undefined()) return Local<Value>(vm);
  return call(vm, method, pattern, args.this_value, rest...);
}

// match, matchAll and search.
template <Root<PropertyKey> WellKnownSymbols::* member, Matches matches = Matches::First>
Value string_match(Vm& vm, const CallArgs& args) {
  const auto& symbol = vm.symbols.*member;
  if (const auto done = defer_to_pattern(vm, args, symbol, matches); !done->is_hole()) return done;
  const auto string = this_string(vm, args);
  const auto source = to_string(vm, args[0]->is_undefined() ? Handle<>(vm.names.empty) : args[0]);
  const auto regexp = new_regexp(vm, source, new_string(vm, matches == Matches::All ? "g" : ""));
  return call(vm, get(vm, regexp, symbol), regexp, string);
}

template <Matches matches>
Value string_replace(Vm& vm, const CallArgs& args) {
  const auto done = defer_to_pattern(vm, args, vm.symbols.replace, matches, args[1]);
  if (!done->is_hole()) return done;
  const auto string = this_string(vm, args);
  const auto part = to_string(vm, args[0]);
  const Replacement replacement(vm, args[1]);
  size_t found = find_text(string->view(), part->view());
  if (found == not_found) return string;

  LocalList captures(vm);
  captures.push_back(part);
  StringBuilder result(vm);
  size_t copied = 0;
  do {
    result.append(string->view().substr(copied, found - copied));
    replacement.append_to(result, {string, found, captures, undefined_value});
    copied = found + part->length;
    if (matches == Matches::First) break;
    found = find_text(string->view(), part->view(), std::max(copied, found + 1));
  } while (found != not_found);
  result.append(string->view().substr(copied));
  return result.build();
}

Value string_split(Vm& vm, const CallArgs& args) {
  const auto done = defer_to_pattern(vm, args, vm.symbols.split, Matches::First, args[1]);
  if (!done->is_hole()) return done;
  const auto string = this_string(vm, args);
  const uint32_t limit = args[1]->is_undefined() ? UINT32_MAX : to_uint32(vm, args[1]);
  const auto separator = to_string(vm, args[0]);
  const auto pieces = new_array(vm);

  if (separator->length == 0) {
    for (uint32_t i = 0; i < std::min(string->length, limit); ++i) {
      array_push(vm, pieces, single_unit_string(vm, string->at(i)));
    }
    return pieces;
  }
  for (size_t start = 0; pieces->length < limit;) {
    const size_t found =
        args[0]->is_undefined() ? not_found : find_text(string->view(), separator->view(), start);
    array_push(vm, pieces, substring(vm, string, start, std::min<size_t>(found, string->length)));
    if (found == not_found) break;
    start = found + separator->length;
  }
  return pieces;
}

}  // namespace

void install_string_patterns(Vm& vm) {
  Builder(vm, vm.intrinsics.string_prototype)
      .pure("endsWith", 1, string_ends_with)
      .pure("includes", 1, string_includes)
      .pure("indexOf", 1, string_index_of)
      .pure("lastIndexOf", 1, string_last_index_of)
      .pure("match", 1, string_match<&WellKnownSymbols::match>)
      .pure("matchAll", 1, string_match<&WellKnownSymbols::match_all, Matches::All>)
      .pure("replace", 2, string_replace<Matches::First>)
      .pure("replaceAll", 2, string_replace<Matches::All>)
      .pure("search", 1, string_match<&WellKnownSymbols::search>)
      .pure("split", 2, string_split)
      .pure("startsWith", 1, string_starts_with);
}

}  // namespace demovm
