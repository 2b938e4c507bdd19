// The general cases of the operators: those whose operands must be converted first.
#include "interpreter/activation.h"
#include "interpreter/arithmetic.h"

namespace demovm {
namespace {

Handle<Value> read(Activation now, operand::In index) { return now[index]; }
Immediate read(Activation, operand::Literal<int32_t> number) { return Value::int32(number); }

template <class Rule>
void calculate(Activation now, Register result, Handle<Value> left, Handle<Value> right) {
  const double first = to_number(now.vm, left);
  const double second = to_number(now.vm, right);
  now.set(result, Value::number(Rule::doubles(first, second).as_number()));
}

template <class Op>
void jump_on(Activation now, const Op& op, bool outcome) {
  if (outcome == op.expected) now.jump(op.target);
}

template <class Comparison, class Op>
void compare_and_jump(Activation now, const Op& op) {
  const std::partial_ordering order = compare(now.vm, now[op.left], read(now, op.right));
  const int sign = order < 0 ? -1 : order > 0;
  jump_on(now, op, order != std::partial_ordering::unordered && Comparison()(sign, 0));
}

/// Only for a function whose `instanceof` does no more than look for its own `prototype`.
void remember_prototype_slot(Vm& vm, Cache& site, Value constructor) {
  if (!constructor.is<Function>() && !constructor.is<NativeFunction>()) return;
  auto* const function = constructor.as<Object>();
  const CacheableLookup test = lookup_for_cache(vm, function, vm.symbols.has_instance);
  const CacheableLookup prototype = lookup_for_cache(vm, function, vm.names.prototype);
  if (test.holder != *vm.intrinsics.function_prototype || prototype.holder != function) return;
  vm.interpreter().caches.remember(
      vm, site, {function->shape(), std::bit_cast<uint32_t>(prototype.property.slot)});
}

}  // namespace

Value arithmetic::Remainder::doubles(double a, double b) {
  // std::fmod takes a step for each bit of the quotient.
  if (a > 0 && a < 0x1p63 && b >= 1 && b < 0x1p63) {
    const auto whole_a = static_cast<int64_t>(a);
    const auto whole_b = static_cast<int64_t>(b);
    if (static_cast<double>(whole_a) == a && static_cast<double>(whole_b) == b) {
      return widen(whole_a % whole_b);
    }
  }
  return Value::number(std::fmod(a, b));
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define X(name, rule)                                                               \
  void perform(Activation now, op::name& op) {                                      \
    calculate<arithmetic::rule>(now, op.result, now[op.left], read(now, op.right)); \
  }
DEMOVM_ARITHMETIC(X)
#undef X

#define X(name, comparison)                                                             \
  void perform(Activation now, op::name& op) { compare_and_jump<comparison>(now, op); } \
  void perform(Activation now, op::name##Int& op) { compare_and_jump<comparison>(now, op); }
DEMOVM_ORDERINGS(X)
#undef X
// NOLINTEND(bugprone-macro-parentheses)

void perform(Activation now, op::Add& op) {
  now.set(op.result, add(now.vm, now[op.left], now[op.right]));
}

void perform(Activation now, op::AddInt& op) {
  now.set(op.result, add(now.vm, now[op.left], Value::int32(op.right)));
}

void perform(Activation now, op::Increment& op) {
  calculate<arithmetic::Add>(now, op.result, now[op.value], Value::int32(1));
}

void perform(Activation now, op::Decrement& op) {
  calculate<arithmetic::Subtract>(now, op.result, now[op.value], Value::int32(1));
}

void perform(Activation now, op::Negate& op) {
  now.set(op.result, Value::number(-to_number(now.vm, now[op.value])));
}

void perform(Activation now, op::BitNot& op) {
  now.set(op.result, Value::int32(~to_int32(now.vm, now[op.value])));
}

void perform(Activation now, op::PostAdd& op) {
  const double before = to_number(now.vm, now[op.value]);
  now.set(op.value, Value::number(before + op.amount));
  now.set(op.result, Value::number(before));
}

void perform(Activation now, op::ToNumber& op) {
  now.set(op.result, Value::number(to_number(now.vm, now[op.value])));
}

void perform(Activation now, op::TypeOf& op) { now.set(op.result, type_of(now.vm, now[op.value])); }

void perform(Activation now, op::AppendString& op) {
  const auto piece = to_string_or_rope(now.vm, now[op.right]);
  now.set(op.result, concat(now.vm, now[op.left].as<String>(), piece));
}

void perform(Activation now, op::In& op) {
  if (!now[op.right]->is_object()) {
    throw_type_error(now.vm, "Cannot use 'in' operator to search for " + describe(now[op.left]) +
                                 " in " + describe(now[op.right]));
  }
  const auto key = to_property_key(now.vm, now[op.left]);
  now.set(op.result, Value::boolean(has_property(now.vm, now[op.right].as<Object>(), key)));
}

void perform(Activation now, op::InstanceOf& op) {
  remember_prototype_slot(now.vm, op.cache, now[op.right]);
  now.set(op.result, Value::boolean(instance_of(now.vm, now[op.left], now[op.right])));
}

void perform(Activation now, op::JumpIfEqual& op) {
  jump_on(now, op, loose_equals(now.vm, now[op.left], now[op.right]));
}

void perform(Activation now, op::JumpIfEqualInt& op) {
  jump_on(now, op, loose_equals(now.vm, now[op.left], Value::int32(op.right)));
}

void perform(Activation now, op::JumpIfStrictEqual& op) {
  jump_on(now, op, strict_equals(now.vm, now[op.left], now[op.right]));
}

}  // namespace demovm
