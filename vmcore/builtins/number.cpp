// Number, and the global functions that parse and test numbers.
#include <cmath>

#include "builtins/builder.h"
#include "builtins/builtins.h"
#include "builtins/number_text.h"

namespace demovm {
namespace {

constexpr int most_digits = 100;

double this_number(Vm& vm, const CallArgs& args) {
  return this_primitive(vm, args, &Value::is_number)->as_number();
}

int check_digits(Vm& vm, const CallArgs& args, double digits, int least) {
  if (digits < least || digits > most_digits) {
    throw_range_error(vm, args.callee->info->name + "() argument must be between " +
                              std::to_string(least) + " and 100");
  }
  return static_cast<int>(digits);
}

Value construct_number(Vm& vm, const CallArgs& args) {
  const Immediate number = Value::number(args.size() == 0 ? 0 : to_number(vm, args[0]));
  if (!args.is_construct()) return number;
  return new_wrapper(
      vm, number, prototype_from_constructor(vm, args.new_target, vm.intrinsics.number_prototype));
}

Value number_value_of(Vm& vm, const CallArgs& args) { return Value::number(this_number(vm, args)); }

Value number_to_string(Vm& vm, const CallArgs& args) {
  const double number = this_number(vm, args);
  const double radix = args[0]->is_undefined() ? 10 : to_integer(vm, args[0]);
  if (radix < 2 || radix > 36) throw_range_error(vm, "toString() radix must be between 2 and 36");
  if (radix == 10 || !std::isfinite(number)) return to_string(vm, Value::number(number));
  return new_string(vm, format_radix(number, static_cast<int>(radix)));
}

Value number_to_fixed(Vm& vm, const CallArgs& args) {
  const double number = this_number(vm, args);
  const int digits = check_digits(vm, args, to_integer(vm, args[0]), 0);
  if (!std::isfinite(number)) return to_string(vm, Value::number(number));
  return new_string(vm, format_fixed(number, digits));
}

Value number_to_exponential(Vm& vm, const CallArgs& args) {
  const double number = this_number(vm, args);
  const double wanted = to_integer(vm, args[0]);
  if (!std::isfinite(number)) return to_string(vm, Value::number(number));
  std::optional<int> digits;
  if (!args[0]->is_undefined()) digits = check_digits(vm, args, wanted, 0);
  return new_string(vm, format_exponential(number, digits));
}

Value number_to_precision(Vm& vm, const CallArgs& args) {
  const double number = this_number(vm, args);
  const double wanted = to_integer(vm, args[0]);
  if (args[0]->is_undefined() || !std::isfinite(number))
    return to_string(vm, Value::number(number));
  return new_string(vm, format_precision(number, check_digits(vm, args, wanted, 1)));
}

Value number_to_locale_string(Vm& vm, const CallArgs& args) {
  const double number = this_number(vm, args);
  const auto digits_option = [&](std::string_view name, int fallback) {
    if (!args[1]->is_object()) return fallback;
    const auto option = get(vm, args[1], name);
    return option->is_undefined() ? fallback : check_digits(vm, args, to_integer(vm, option), 0);
  };
  const int least = digits_option("minimumFractionDigits", 0);
  const int most = digits_option("maximumFractionDigits", std::max(least, 3));
  if (std::isinf(number)) return new_string(vm, number < 0 ? "-∞" : "∞");
  return new_string(vm, std::isnan(number) ? "NaN" : format_grouped(number, least, most));
}

bool is_finite(double x) { return std::isfinite(x); }
bool is_nan(double x) { return std::isnan(x); }
bool is_integer(double x) { return std::isfinite(x) && std::trunc(x) == x; }
bool is_safe_integer(double x) { return is_integer(x) && std::fabs(x) <= max_safe_integer; }

template <bool (*test)(double)>
Value test_number(Vm& /*vm*/, const CallArgs& args) {
  return Value::boolean(args[0]->is_number() && test(args[0]->as_number()));
}

template <bool (*test)(double)>
Value test_converted(Vm& vm, const CallArgs& args) {
  return Value::boolean(test(to_number(vm, args[0])));
}

Value global_parse_int(Vm& vm, const CallArgs& args) {
  const auto text = to_string(vm, args[0]);
  const int32_t radix = to_int32(vm, args[1]);
  return Value::number(parse_int(text->view(), radix));
}

Value global_parse_float(Vm& vm, const CallArgs& args) {
  return Value::number(parse_float(to_string(vm, args[0])->view()));
}

}  // namespace

void install_number(Vm& vm) {
  using Limits = std::numeric_limits<double>;
  Builder(vm, vm.global)
      .pure("isFinite", 1, test_converted<is_finite>)
      .pure("isNaN", 1, test_converted<is_nan>)
      .pure("parseFloat", 1, global_parse_float)
      .pure("parseInt", 2, global_parse_int);

  const auto& prototype = vm.intrinsics.number_prototype;
  Builder(vm, define_constructor(vm, {"Number", 1, construct_number, Purity::Pure}, prototype))
      .constant("EPSILON", Value::number(Limits::epsilon()))
      .constant("MAX_SAFE_INTEGER", Value::number(max_safe_integer))
      .constant("MIN_SAFE_INTEGER", Value::number(-static_cast<double>(max_safe_integer)))
      .constant("MAX_VALUE", Value::number(Limits::max()))
      .constant("MIN_VALUE", Value::number(Limits::denorm_min()))
      .constant("NaN", Value::number(NAN))
      .constant("NEGATIVE_INFINITY", Value::number(-INFINITY))
      .constant("POSITIVE_INFINITY", Value::number(INFINITY))
      .pure("isFinite", 1, test_number<is_finite>)
      .pure("isInteger", 1, test_number<is_integer>)
      .pure("isNaN", 1, test_number<is_nan>)
      .pure("isSafeInteger", 1, test_number<is_safe_integer>)
      .value("parseFloat", get(vm, vm.global, "parseFloat"))
      .value("parseInt", get(vm, vm.global, "parseInt"));
  Builder(vm, prototype)
      .pure("toExponential", 1, number_to_exponential)
      .pure("toFixed", 1, number_to_fixed)
      .pure("toLocaleString", 0, number_to_locale_string)
      .pure("toPrecision", 1, number_to_precision)
      .pure("toString", 1, number_to_string)
      .pure("valueOf", 0, number_value_of);
}

}  // namespace demovm
