#include "runtime/conversions.h"

#include <double-conversion/double-conversion.h>

#include <charconv>
#include <cmath>

#include "runtime/atoms.h"
#include "runtime/properties.h"
#include "runtime/vm.h"
#include "syntax/characters.h"

namespace demovm {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

// Correctly rounded: the bits that do not fit count only for whether any is set.
double parse_power_of_two_radix(std::string_view digits, int bits_per_digit) {
  uint64_t mantissa = 0;
  int exponent = 0;
  for (const uint8_t character : digits) {
    const unsigned digit = syntax::digit_value(character);
    if (digit >> bits_per_digit != 0) return not_a_number;
    if (mantissa >> 60 == 0) {
      mantissa = mantissa << bits_per_digit | digit;
    } else {
      mantissa |= digit != 0 ? 1 : 0;
      exponent = std::min(exponent + bits_per_digit, 2048);
    }
  }
  return std::ldexp(static_cast<double>(mantissa), exponent);
}

Local<String> int32_to_string(Vm& vm, int32_t number) {
  std::array<char, 12> digits;
  const char* const end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  return new_string(vm, TextView(std::string_view(digits.data(), end)));
}

}  // namespace

bool is_space(char16_t unit) {
  return syntax::is_white_space(unit) || syntax::is_line_terminator(unit);
}

std::string number_to_text(double number) {
  std::array<char, 32> buffer;
  double_conversion::StringBuilder builder(buffer.data(), buffer.size());
  double_conversion::DoubleToStringConverter::EcmaScriptConverter().ToShortest(number, &builder);
  return builder.Finalize();
}

double text_to_number(TextView text) {
  while (!text.empty() && is_space(text[0])) text = text.substr(1);
  while (!text.empty() && is_space(text[text.size() - 1])) text = text.substr(0, text.size() - 1);
  const std::string bytes = text.to_utf8();

  if (bytes.size() > 2 && bytes[0] == '0') {
    const int prefix = bytes[1] | 0x20;
    const int bits_per_digit = prefix == 'x' ? 4 : prefix == 'o' ? 3 : prefix == 'b' ? 1 : 0;
    if (bits_per_digit != 0)
      return parse_power_of_two_radix(std::string_view(bytes).substr(2), bits_per_digit);
  }
  using Converter = double_conversion::StringToDoubleConverter;
  int used = 0;
  return Converter(Converter::NO_FLAGS, 0, not_a_number, "Infinity", nullptr)
      .StringToDouble(bytes.data(), static_cast<int>(bytes.size()), &used);
}

int32_t wrap_large_to_int32(double number) {
  return std::isfinite(number) ? wrap_to_int32(std::fmod(number, 0x1p32)) : 0;
}

Local<Value> ordinary_to_primitive(Vm& vm, Handle<Object> object, PreferredType hint) {
  const bool string_first = hint == PreferredType::String;
  for (const bool as_string : {string_first, !string_first}) {
    const auto method = get(vm, object, as_string ? vm.names.to_string : vm.names.value_of);
    if (!method->is_callable()) continue;
    auto result = call(vm, method, object);
    if (!result->is_object()) return result;
  }
  throw_type_error(vm, "Cannot convert object to primitive value");
}

Local<Value> to_primitive(Vm& vm, Handle<Value> value, PreferredType hint) {
  if (!value->is_object()) return Local(vm, value);
  const auto method = get_method(vm, value, vm.symbols.to_primitive);
  if (method->is_undefined()) return ordinary_to_primitive(vm, value.as<Object>(), hint);
  const auto& hint_name = hint == PreferredType::String   ? vm.names.string
                          : hint == PreferredType::Number ? vm.names.number
                                                          : vm.names.default_hint;
  auto result = call(vm, method, value, hint_name);
  if (result->is_object()) throw_type_error(vm, "Cannot convert object to primitive value");
  return result;
}

double to_number_slowly(Vm& vm, Handle<Value> value) {
  if (value->is_undefined()) return not_a_number;
  if (!value->is_cell()) return value->is_true() ? 1 : 0;
  if (value->is_symbol()) throw_type_error(vm, "Cannot convert a Symbol value to a number");
  if (value->is_object()) return to_number(vm, to_primitive(vm, value, PreferredType::Number));
  flatten(vm, value.as<String>());
  return text_to_number(value->as<String>()->view());
}

double to_integer(Vm& vm, Handle<Value> value) {
  if (value->is_int32()) return value->as_int32();
  const double number = to_number(vm, value);
  // Adding zero turns -0 into 0.
  return std::isnan(number) ? 0 : std::trunc(number) + 0.0;
}

uint64_t to_length(Vm& vm, Handle<Value> value) {
  return static_cast<uint64_t>(std::clamp<double>(to_integer(vm, value), 0, max_safe_integer));
}

uint64_t to_index(Vm& vm, Handle<Value> value) {
  const double index = to_integer(vm, value);
  if (index < 0 || index > max_safe_integer) {
    throw_range_error(vm, "Invalid length or offset: " + number_to_text(index));
  }
  return static_cast<uint64_t>(index);
}

uint64_t to_relative_index(Vm& vm, Handle<Value> value, uint64_t length, uint64_t fallback) {
  if (value->is_undefined()) return fallback;
  const double index = to_integer(vm, value);
  const auto end = static_cast<double>(length);
  return static_cast<uint64_t>(std::clamp(index < 0 ? end + index : index, 0.0, end));
}

Local<String> to_string(Vm& vm, Handle<Value> value) {
  if (value->is_string()) {
    flatten(vm, value.as<String>());
    return Local(vm, value.as<String>());
  }
  if (value->is_int32()) return int32_to_string(vm, value->as_int32());
  if (value->is_number()) return new_string(vm, number_to_text(value->as_number()));
  if (value->is_symbol()) throw_type_error(vm, "Cannot convert a Symbol value to a string");
  if (value->is_object()) return to_string(vm, to_primitive(vm, value, PreferredType::String));
  const auto& name = value->is_boolean()
                         ? (value->is_true() ? vm.names.true_text : vm.names.false_text)
                         : (value->is_null() ? vm.names.null : vm.names.undefined);
  return Local(vm, name.as<String>());
}

Local<String> to_string_or_rope(Vm& vm, Handle<Value> value) {
  if (value->is_object())
    return to_string_or_rope(vm, to_primitive(vm, value, PreferredType::String));
  return value->is_string() ? Local(vm, value.as<String>()) : to_string(vm, value);
}

std::string to_utf8(Vm& vm, Handle<Value> value) { return to_string(vm, value)->to_utf8(); }

Local<PrimitiveWrapper> new_wrapper(Vm& vm, Handle<Value> primitive, Handle<Object> prototype) {
  const bool is_string = primitive->is_string();
  auto wrapper = new_object<PrimitiveWrapper>(vm, prototype, is_string ? 1 : 0);
  wrapper->value.init(primitive);
  if (is_string) {
    const auto string = primitive.as<String>();
    flatten(vm, string);
    put_own(vm, wrapper, vm.names.length, Value::number(string->length), attribute::none);
  }
  return wrapper;
}

Local<Object> to_object(Vm& vm, Handle<Value> value) {
  if (value->is_object()) return Local(vm, value.as<Object>());
  if (value->is_nullish()) throw_type_error(vm, "Cannot convert undefined or null to object");
  return new_wrapper(vm, value, prototype_of_primitive(vm, value));
}

Local<PropertyKey> to_property_key(Vm& vm, Handle<Value> value) {
  if (value->is_string()) return string_key(vm, value.as<String>());
  if (value->is_symbol() || (value->is_int32() && value->as_int32() >= 0)) {
    return Local(vm, PropertyKey(*value));
  }
  if (value->is_object())
    return to_property_key(vm, to_primitive(vm, value, PreferredType::String));
  if (value->is_number()) {
    const double number = value->as_number();
    const auto index = static_cast<uint32_t>(wrap_to_int32(number));
    if (index == number) return index_key(vm, index);
  }
  return string_key(vm, to_string(vm, value));
}

}  // namespace demovm
