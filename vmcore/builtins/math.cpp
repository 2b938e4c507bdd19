// Math.
#include <bit>
#include <cmath>
#include <numbers>
#include <random>

#include "builtins/builder.h"
#include "builtins/builtins.h"

namespace demovm {
namespace {

template <double (*function)(double)>
Value unary(Vm& vm, const CallArgs& args) {
  return Value::number(function(to_number(vm, args[0])));
}

template <double (*function)(double, double)>
Value binary(Vm& vm, const CallArgs& args) {
  const double first = to_number(vm, args[0]);
  return Value::number(function(first, to_number(vm, args[1])));
}

// Halves go up, and adding 0.5 first would round 0.49999999999999994 wrongly.
double round_half_up(double x) {
  const double up = std::ceil(x);
  return up - 0.5 > x ? up - 1 : up;
}

double sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
double round_to_float(double x) { return static_cast<float>(x); }
double leading_zeros(double x) { return std::countl_zero<uint32_t>(wrap_to_int32(x)); }

double multiply_int32(double x, double y) {
  return static_cast<int32_t>(int64_t{wrap_to_int32(x)} * wrap_to_int32(y));
}

// The C library's result can be one unit off, even for a perfect cube.
double cube_root(double x) { return static_cast<double>(std::cbrt(static_cast<long double>(x))); }

template <bool wants_largest>
Value extreme(Vm& vm, const CallArgs& args) {
  double best = wants_largest ? -INFINITY : INFINITY;
  for (size_t i = 0; i < args.size(); ++i) {
    const double x = to_number(vm, args[i]);
    const bool is_better_zero = x == best && std::signbit(x) != wants_largest;
    if ((wants_largest ? x > best : x < best) || is_better_zero || std::isnan(x)) best = x;
  }
  return Value::number(best);
}

Value math_hypot(Vm& vm, const CallArgs& args) {
  long double length = 0;
  for (size_t i = 0; i < args.size(); ++i) length = std::hypot(length, to_number(vm, args[i]));
  return Value::number(static_cast<double>(length));
}

// SplitMix64.
Value math_random(Vm& vm, const CallArgs& /*args*/) {
  uint64_t bits = vm.random_state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return Value::from_double(static_cast<double>((bits ^ bits >> 31) >> 11) * 0x1p-53);
}

}  // namespace

void install_math(Vm& vm) {
  namespace numbers = std::numbers;
  vm.random_state = std::random_device()();
  Builder(vm, define_namespace(vm, "Math"))
      .constant("E", Value::number(numbers::e))
      .constant("LN10", Value::number(numbers::ln10))
      .constant("LN2", Value::number(numbers::ln2))
      .constant("LOG10E", Value::number(numbers::log10e))
      .constant("LOG2E", Value::number(numbers::log2e))
      .constant("PI", Value::number(numbers::pi))
      .constant("SQRT1_2", Value::number(numbers::sqrt2 / 2))
      .constant("SQRT2", Value::number(numbers::sqrt2))
      .pure("abs", 1, unary<std::fabs>)
      .pure("acos", 1, unary<std::acos>)
      .pure("acosh", 1, unary<std::acosh>)
      .pure("asin", 1, unary<std::asin>)
      .pure("asinh", 1, unary<std::asinh>)
      .pure("atan", 1, unary<std::atan>)
      .pure("atan2", 2, binary<std::atan2>)
      .pure("atanh", 1, unary<std::atanh>)
      .pure("cbrt", 1, unary<cube_root>)
      .pure("ceil", 1, unary<std::ceil>)
      .pure("clz32", 1, unary<leading_zeros>)
      .pure("cos", 1, unary<std::cos>)
      .pure("cosh", 1, unary<std::cosh>)
      .pure("exp", 1, unary<std::exp>)
      .pure("expm1", 1, unary<std::expm1>)
      .pure("floor", 1, unary<std::floor>)
      .pure("fround", 1, unary<round_to_float>)
      .pure("hypot", 2, math_hypot)
      .pure("imul", 2, binary<multiply_int32>)
      .pure("log", 1, unary<std::log>)
      .pure("log10", 1, unary<std::log10>)
      .pure("log1p", 1, unary<std::log1p>)
      .pure("log2", 1, unary<std::log2>)
      .pure("max", 2, extreme<true>)
      .pure("min", 2, extreme<false>)
      .pure("pow", 2, binary<exponentiate>)
      .pure("random", 0, math_random)
      .pure("round", 1, unary<round_half_up>)
      .pure("sign", 1, unary<sign>)
      .pure("sin", 1, unary<std::sin>)
      .pure("sinh", 1, unary<std::sinh>)
      .pure("sqrt", 1, unary<std::sqrt>)
      .pure("tan", 1, unary<std::tan>)
      .pure("tanh", 1, unary<std::tanh>)
      .pure("trunc", 1, unary<std::trunc>);
}

}  // namespace demovm
