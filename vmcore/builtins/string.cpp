// String, and its methods that take strings apart and put them together.
#include <cmath>

#include "builtins/builtins.h"
#include "builtins/string_methods.h"

namespace demovm {

void require_coercible_this(Vm& vm, const CallArgs& args) {
  if (!args.this_value->is_nullish()) return;
  throw_type_error(vm,
                   "String.prototype." + args.callee->info->name + " called on null or undefined");
}

Local<String> this_string(Vm& vm, const CallArgs& args) {
  require_coercible_this(vm, args);
  return to_string(vm, args.this_value);
}

namespace {

enum class Side : uint8_t { Start, End, Both };

Value construct_string(Vm& vm, const CallArgs& args) {
  if (args[0]->is_symbol() && !args.is_construct()) {
    return new_string(vm, describe_symbol(args[0]->as<Symbol>()));
  }
  const auto string =
      to_string_or_rope(vm, args.size() == 0 ? Handle<Value>(vm.names.empty) : args[0]);
  if (!args.is_construct()) return string;
  return new_wrapper(
      vm, string, prototype_from_constructor(vm, args.new_target, vm.intrinsics.string_prototype));
}

Value string_from_char_code(Vm& vm, const CallArgs& args) {
  if (args.size() == 1) return single_unit_string(vm, to_int32(vm, args[0]));
  StringBuilder result(vm);
  for (size_t i = 0; i < args.size(); ++i)
    result.append(static_cast<char16_t>(to_int32(vm, args[i])));
  return result.build();
}

Value string_from_code_point(Vm& vm, const CallArgs& args) {
  StringBuilder result(vm);
  for (size_t i = 0; i < args.size(); ++i) {
    const double number = to_number(vm, args[i]);
    const int32_t code_point = wrap_to_int32(number);
    if (code_point != number || code_point < 0 || code_point > 0x10FFFF) {
      throw_range_error(vm, "Invalid code point " + number_to_text(number));
    }
    result.append_code_point(code_point);
  }
  return result.build();
}

Value string_raw(Vm& vm, const CallArgs& args) {
  const auto pieces = to_object(vm, get(vm, to_object(vm, args[0]), vm.names.raw));
  const uint64_t count = length_of_array_like(vm, pieces);
  StringBuilder result(vm);
  for (uint64_t i = 0; i < count; ++i) {
    if (i > 0 && i < args.size()) result.append(to_string(vm, args[i]));
    result.append(to_string(vm, get_index(vm, pieces, i)));
  }
  return result.build();
}

Value string_value_of(Vm& vm, const CallArgs& args) {
  return this_primitive(vm, args, &Value::is_string);
}

// Gives read(text, position), or `otherwise` if the position is out of range.
template <typename Read>
Value read_at(Vm& vm, const CallArgs& args, Handle<Value> otherwise, Read&& read) {
  // Scanners call these for every character, so the usual case makes no handle.
  if (const auto* const string = args.this_value->try_as<String>();
      string != nullptr && string->is_flat() && args[0]->is_int32()) {
    const auto position = static_cast<uint32_t>(args[0]->as_int32());
    return position < string->length ? read(string->view(), position) : *otherwise;
  }
  const auto string = this_string(vm, args);
  const double position = to_integer(vm, args[0]);
  return position >= 0 && position < string->length ? read(string->view(), position) : *otherwise;
}

Value string_char_at(Vm& vm, const CallArgs& args) {
  return read_at(vm, args, vm.names.empty, [&vm](TextView text, size_t i) -> Value {
    return single_unit_string(vm, text[i]);
  });
}

Value string_char_code_at(Vm& vm, const CallArgs& args) {
  return read_at(vm, args, Value::number(std::numeric_limits<double>::quiet_NaN()),
                 [](TextView text, size_t i) -> Value { return Value::int32(text[i]); });
}

Value string_code_point_at(Vm& vm, const CallArgs& args) {
  return read_at(vm, args, Value::undefined(), [](TextView text, size_t i) -> Value {
    return Value::int32(text.code_point_at(i));
  });
}

Value string_at(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  double position = to_integer(vm, args[0]);
  if (position < 0) position += string->length;
  if (position < 0 || position >= string->length) return Value::undefined();
  return single_unit_string(vm, string->at(position));
}

Value string_concat(Vm& vm, const CallArgs& args) {
  require_coercible_this(vm, args);
  auto result = to_string_or_rope(vm, args.this_value);
  for (size_t i = 0; i < args.size(); ++i)
    result = concat(vm, result, to_string_or_rope(vm, args[i]));
  return result;
}

Value string_slice(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const uint32_t length = string->length;
  const uint32_t start = to_relative_index(vm, args[0], length, 0);
  const uint32_t end = to_relative_index(vm, args[1], length, length);
  return substring(vm, string, start, std::max(start, end));
}

Value string_substring(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const uint32_t length = string->length;
  const uint32_t start = to_position(vm, args[0], length, 0);
  const uint32_t end = to_position(vm, args[1], length, length);
  return substring(vm, string, std::min(start, end), std::max(start, end));
}

Value string_substr(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const uint32_t start = to_relative_index(vm, args[0], string->length, 0);
  const uint32_t rest = string->length - start;
  const uint32_t count = to_position(vm, args[1], rest, rest);
  return substring(vm, string, start, start + count);
}

// Repeats `pattern` up to `length` units, the last time perhaps in part.
Local<String> fill_string(Vm& vm, Handle<String> pattern, uint64_t length) {
  FlatString* const result = allocate_string(vm, length, pattern->view().is_wide());
  const auto fill = [&](auto* units) {
    const TextView first = pattern->view().substr(0, length);
    first.copy_to(units);
    for (size_t done = first.size(); done < length; done *= 2) {
      std::copy_n(units, std::min(done, length - done), units + done);
    }
  };
  result->is_wide ? fill(result->utf16()) : fill(result->latin1());
  return Local<String>(vm, result);
}

Value string_repeat(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const double count = to_integer(vm, args[0]);
  if (count < 0 || std::isinf(count)) {
    throw_range_error(vm, "Invalid count value: " + number_to_text(count));
  }
  if (count == 0 || string->length == 0) return vm.names.empty;
  return fill_string(vm, string, std::min(count * string->length, String::max_length + 1.0));
}

template <Side side>
Value string_pad(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const uint64_t length = to_length(vm, args[0]);
  if (length <= string->length) return string;
  const auto filler =
      args[1]->is_undefined() ? single_unit_string(vm, ' ') : to_string(vm, args[1]);
  if (filler->length == 0) return string;
  const auto padding = fill_string(vm, filler, length - string->length);
  return side == Side::Start ? concat(vm, padding, string) : concat(vm, string, padding);
}

template <Side side>
Value string_trim(Vm& vm, const CallArgs& args) {
  const auto string = this_string(vm, args);
  const TextView text = string->view();
  uint32_t start = 0;
  uint32_t end = text.size();
  while (side != Side::End && start < end && is_space(text[start])) ++start;
  while (side != Side::Start && start < end && is_space(text[end - 1])) --end;
  return substring(vm, string, start, end);
}

Value string_iterator(Vm& vm, const CallArgs& args) {
  return new_string_iterator(vm, this_string(vm, args));
}

}  // namespace

void install_string(Vm& vm) {
  const auto& prototype = vm.intrinsics.string_prototype;
  Builder(vm, define_constructor(vm, {"String", 1, construct_string, Purity::Pure}, prototype))
      .pure("fromCharCode", 1, string_from_char_code)
      .pure("fromCodePoint", 1, string_from_code_point)
      .pure("raw", 1, string_raw);
  Builder(vm, prototype)
      .pure("at", 1, string_at)
      .pure("charAt", 1, string_char_at)
      .pure("charCodeAt", 1, string_char_code_at)
      .pure("codePointAt", 1, string_code_point_at)
      .pure("concat", 1, string_concat)
      .pure("padEnd", 1, string_pad<Side::End>)
      .pure("padStart", 1, string_pad<Side::Start>)
      .pure("repeat", 1, string_repeat)
      .pure("slice", 2, string_slice)
      .pure("substr", 2, string_substr)
      .pure("substring", 2, string_substring)
      .pure("toString", 0, string_value_of)
      .pure("trim", 0, string_trim<Side::Both>)
      .pure("trimEnd", 0, string_trim<Side::End>)
      .pure("trimStart", 0, string_trim<Side::Start>)
      .alias("trimLeft", "trimStart")
      .alias("trimRight", "trimEnd")
      .pure("valueOf", 0, string_value_of)
      .pure(vm.symbols.iterator, 0, string_iterator);
  install_string_patterns(vm);
  install_string_unicode(vm);
  install_string_html(vm);
}

}  // namespace demovm
