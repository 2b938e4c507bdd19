// Fast paths for arithmetic, comparisons and jumps.
#pragma once

#include "interpreter/arithmetic.h"
#include "interpreter/machine.h"

namespace demovm {

DEMOVM_INLINE Value read(const Machine& m, operand::In index) { return m[index]; }
DEMOVM_INLINE Value read(const Machine&, operand::Literal<int32_t> number) {
  return Value::int32(number);
}

template <class Rule, class Op>
DEMOVM_INLINE void calculate(Machine& m, Op& op, Value left, Value right) {
  if (left.is_int32() && right.is_int32()) [[likely]] {
    m[op.result] = Rule::ints(left.as_int32(), right.as_int32());
  } else if (left.is_number() && right.is_number()) [[likely]] {
    m[op.result] = Rule::doubles(left.as_number(), right.as_number());
  } else {
    m.general_case(op);
  }
}

template <class Comparison, class Op>
DEMOVM_INLINE void compare_and_jump(Machine& m, Op& op) {
  const Value left = m[op.left];
  const Value right = read(m, op.right);
  if (left.is_int32() && right.is_int32()) [[likely]] {
    m.jump_if(Comparison()(left.as_int32(), right.as_int32()) == op.expected, op.target);
  } else if (left.is_number() && right.is_number()) [[likely]] {
    m.jump_if(Comparison()(left.as_number(), right.as_number()) == op.expected, op.target);
  } else {
    m.general_case(op);
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define X(name, rule)                                                  \
  DEMOVM_INLINE void execute(Machine& m, op::name& op) {               \
    calculate<arithmetic::rule>(m, op, m[op.left], read(m, op.right)); \
  }
X(Add, Add)
X(AddInt, Add)
DEMOVM_ARITHMETIC(X)
#undef X

#define X(name, comparison)                                                                     \
  DEMOVM_INLINE void execute(Machine& m, op::name& op) { compare_and_jump<comparison>(m, op); } \
  DEMOVM_INLINE void execute(Machine& m, op::name##Int& op) { compare_and_jump<comparison>(m, op); }
DEMOVM_ORDERINGS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

DEMOVM_INLINE void execute(Machine& m, op::Increment& op) {
  calculate<arithmetic::Add>(m, op, m[op.value], Value::int32(1));
}

DEMOVM_INLINE void execute(Machine& m, op::Decrement& op) {
  calculate<arithmetic::Subtract>(m, op, m[op.value], Value::int32(1));
}

DEMOVM_INLINE void execute(Machine& m, op::Negate& op) {
  calculate<arithmetic::Multiply>(m, op, m[op.value], Value::int32(-1));
}

DEMOVM_INLINE void execute(Machine& m, op::BitNot& op) {
  calculate<arithmetic::Bitwise<std::bit_xor{}>>(m, op, m[op.value], Value::int32(-1));
}

DEMOVM_INLINE void execute(Machine& m, op::PostAdd& op) {
  const Value before = m[op.value];
  if (!before.is_int32()) [[unlikely]]
    return m.general_case(op);
  m[op.value] = arithmetic::Add::ints(before.as_int32(), op.amount);
  m[op.result] = before;
}

DEMOVM_INLINE void execute(Machine& m, op::ToNumber& op) {
  if (!m[op.value].is_number()) return m.general_case(op);
  m[op.result] = m[op.value];
}

DEMOVM_INLINE bool is_truthy(Value value) {
  return value.is_boolean() ? value.is_true() : to_boolean(value);
}

DEMOVM_INLINE void execute(Machine& m, op::Not& op) {
  m[op.result] = Value::boolean(!is_truthy(m[op.value]));
}

DEMOVM_INLINE void execute(Machine& m, op::Jump& op) { m.pc += op.target; }

DEMOVM_INLINE void execute(Machine& m, op::JumpIfTruthy& op) {
  m.jump_if(is_truthy(m[op.value]) == op.expected, op.target);
}

DEMOVM_INLINE void execute(Machine& m, op::JumpIfNullish& op) {
  m.jump_if(m[op.value].is_nullish() == op.expected, op.target);
}

DEMOVM_INLINE void execute(Machine& m, op::JumpIfIdentical& op) {
  m.jump_if((m[op.value].bits() == op.bits) == op.expected, op.target);
}

DEMOVM_INLINE void execute(Machine& m, op::JumpIfEqualInt& op) {
  compare_and_jump<std::equal_to<>>(m, op);
}

DEMOVM_INLINE void execute(Machine& m, op::JumpIfStrictEqualInt& op) {
  const Value left = m[op.left];
  const bool is_equal = left.is_int32() ? left.as_int32() == op.right
                                        : left.is_number() && left.as_double() == op.right;
  m.jump_if(is_equal == op.expected, op.target);
}

/// Whether two values of one type are equal only if their bits are.
DEMOVM_INLINE bool has_identity(Value value) {
  if (!value.is_cell()) return !value.is_double();
  return !value.is_string() || value.as<String>()->is_atom;
}

DEMOVM_INLINE void execute(Machine& m, op::JumpIfStrictEqual& op) {
  if (!has_identity(m[op.left]) || !has_identity(m[op.right])) return m.general_case(op);
  m.jump_if(m[op.left].is_identical(m[op.right]) == op.expected, op.target);
}

DEMOVM_INLINE void execute(Machine& m, op::JumpIfEqual& op) {
  if (!m[op.left].is_object() || !m[op.right].is_object()) {
    return compare_and_jump<std::equal_to<>>(m, op);
  }
  m.jump_if(m[op.left].is_identical(m[op.right]) == op.expected, op.target);
}

}  // namespace demovm
