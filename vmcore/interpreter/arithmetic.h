// What each operator does to numbers, and the instructions that apply it.
#pragma once

#include <cmath>
#include <functional>

#include "compiler/instructions.h"
#include "runtime/conversions.h"
#include "runtime/operators.h"

namespace demovm::arithmetic {

// Each has `doubles`, the rule, and `ints`, the same for two int32s.

inline Value widen(int64_t number) {
  if (number == static_cast<int32_t>(number)) [[likely]]
    return Value::int32(static_cast<int32_t>(number));
  return Value::from_double(static_cast<double>(number));
}

struct Add {
  static Value doubles(double a, double b) { return Value::from_double(a + b); }
  static Value ints(int32_t a, int32_t b) {
    int32_t sum = 0;
    if (__builtin_add_overflow(a, b, &sum)) [[unlikely]]
      return doubles(a, b);
    return Value::int32(sum);
  }
};

struct Subtract {
  static Value doubles(double a, double b) { return Value::from_double(a - b); }
  static Value ints(int32_t a, int32_t b) {
    int32_t difference = 0;
    if (__builtin_sub_overflow(a, b, &difference)) [[unlikely]]
      return doubles(a, b);
    return Value::int32(difference);
  }
};

struct Multiply {
  static Value doubles(double a, double b) { return Value::from_double(a * b); }
  static Value ints(int32_t a, int32_t b) {
    int32_t product = 0;
    // Zero times a negative number is -0.
    if (__builtin_mul_overflow(a, b, &product) || (product == 0 && (a | b) < 0)) [[unlikely]]
      return doubles(a, b);
    return Value::int32(product);
  }
};

struct Divide {
  static Value doubles(double a, double b) { return Value::from_double(a / b); }
  static Value ints(int32_t a, int32_t b) { return Value::number(static_cast<double>(a) / b); }
};

struct Remainder {
  static Value doubles(double a, double b);
  static Value ints(int32_t a, int32_t b) {
    return a >= 0 && b > 0 ? Value::int32(a % b) : doubles(a, b);
  }
};

struct Power {
  static Value doubles(double a, double b) { return Value::number(exponentiate(a, b)); }
  static Value ints(int32_t a, int32_t b) { return doubles(a, b); }
};

template <auto Rule>
struct Bitwise {
  static Value doubles(double a, double b) { return ints(wrap_to_int32(a), wrap_to_int32(b)); }
  static Value ints(int32_t a, int32_t b) { return widen(Rule(a, b)); }
};

inline int32_t shift_left(int32_t a, int32_t b) { return a << (b & 31); }
inline int32_t shift_right(int32_t a, int32_t b) { return a >> (b & 31); }
inline uint32_t shift_right_unsigned(uint32_t a, int32_t b) { return a >> (b & 31); }

// X(instruction, rule)
#define DEMOVM_ARITHMETIC(X)                                       \
  X(Subtract, Subtract)                                            \
  X(SubtractInt, Subtract)                                         \
  X(Multiply, Multiply)                                            \
  X(MultiplyInt, Multiply)                                         \
  X(Divide, Divide)                                                \
  X(Remainder, Remainder)                                          \
  X(RemainderInt, Remainder)                                       \
  X(Power, Power)                                                  \
  X(BitAnd, Bitwise<std::bit_and{}>)                               \
  X(BitAndInt, Bitwise<std::bit_and{}>)                            \
  X(BitOr, Bitwise<std::bit_or{}>)                                 \
  X(BitOrInt, Bitwise<std::bit_or{}>)                              \
  X(BitXor, Bitwise<std::bit_xor{}>)                               \
  X(ShiftLeft, Bitwise<arithmetic::shift_left>)                    \
  X(ShiftLeftInt, Bitwise<arithmetic::shift_left>)                 \
  X(ShiftRight, Bitwise<arithmetic::shift_right>)                  \
  X(ShiftRightInt, Bitwise<arithmetic::shift_right>)               \
  X(ShiftRightUnsigned, Bitwise<arithmetic::shift_right_unsigned>) \
  X(ShiftRightUnsignedInt, Bitwise<arithmetic::shift_right_unsigned>)

// X(instruction, comparison); each instruction also has a form that ends in Int.
#define DEMOVM_ORDERINGS(X)             \
  X(JumpIfLess, std::less<>)            \
  X(JumpIfLessEqual, std::less_equal<>) \
  X(JumpIfGreater, std::greater<>)      \
  X(JumpIfGreaterEqual, std::greater_equal<>)

}  // namespace demovm::arithmetic
