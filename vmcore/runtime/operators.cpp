#include "runtime/operators.h"

#include <cmath>

#include "runtime/conversions.h"
#include "runtime/describe.h"
#include "runtime/properties.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

bool is_nan(Value value) { return value.is_number() && std::isnan(value.as_number()); }

}  // namespace

bool strict_equals(Vm& vm, Handle<Value> left, Handle<Value> right) {
  if (left->is_number()) return right->is_number() && left->as_number() == right->as_number();
  if (left->is_string() && right->is_string()) {
    return strings_equal(vm, left.as<String>(), right.as<String>());
  }
  return left->is_identical(right);
}

bool loose_equals(Vm& vm, Handle<Value> left, Handle<Value> right) {
  if (left->is_nullish() || right->is_nullish()) return left->is_nullish() && right->is_nullish();
  if (left->is_object() && right->is_object()) return left->is_identical(right);
  if (left->is_object()) return loose_equals(vm, to_primitive(vm, left), right);
  if (right->is_object()) return loose_equals(vm, left, to_primitive(vm, right));
  if (left->is_symbol() || right->is_symbol() || (left->is_string() && right->is_string())) {
    return strict_equals(vm, left, right);
  }
  return to_number(vm, left) == to_number(vm, right);
}

bool same_value_zero(Vm& vm, Handle<Value> left, Handle<Value> right) {
  return strict_equals(vm, left, right) || (is_nan(left) && is_nan(right));
}

bool same_value(Vm& vm, Handle<Value> left, Handle<Value> right) {
  if (!same_value_zero(vm, left, right)) return false;
  return !left->is_number() || is_nan(left) ||
         std::signbit(left->as_number()) == std::signbit(right->as_number());
}

std::partial_ordering compare(Vm& vm, Handle<Value> left, Handle<Value> right) {
  const auto first = to_primitive(vm, left, PreferredType::Number);
  const auto second = to_primitive(vm, right, PreferredType::Number);
  if (first->is_string() && second->is_string()) {
    flatten(vm, first.as<String>());
    flatten(vm, second.as<String>());
    return first->as<String>()->view().compare(second->as<String>()->view()) <=> 0;
  }
  return to_number(vm, first) <=> to_number(vm, second);
}

Local<Value> add(Vm& vm, Handle<Value> left, Handle<Value> right) {
  if (left->is_string() && right->is_string())
    return concat(vm, left.as<String>(), right.as<String>());
  const auto first = to_primitive(vm, left);
  const auto second = to_primitive(vm, right);
  if (first->is_string() || second->is_string()) {
    return concat(vm, to_string_or_rope(vm, first), to_string_or_rope(vm, second));
  }
  return Local(vm, Value::number(to_number(vm, first) + to_number(vm, second)));
}

double exponentiate(double base, double exponent) {
  // C makes 1 to any power 1.
  if (std::abs(base) == 1 && !std::isfinite(exponent))
    return std::numeric_limits<double>::quiet_NaN();
  return std::pow(base, exponent);
}

String* type_of(Vm& vm, Value value) {
  const auto& name = value.is_number()      ? vm.names.number
                     : value.is_undefined() ? vm.names.undefined
                     : value.is_boolean()   ? vm.names.boolean
                     : value.is_string()    ? vm.names.string
                     : value.is_callable()  ? vm.names.function
                     : value.is_symbol()    ? vm.names.symbol
                                            : vm.names.object;
  return name->as<String>();
}

bool instance_of(Vm& vm, Handle<Value> value, Handle<Value> target) {
  if (!target->is_object())
    throw_type_error(vm, "Right-hand side of 'instanceof' is not an object");
  const auto method = get_method(vm, target, vm.symbols.has_instance);
  if (method->is_undefined()) {
    if (!target->is_callable())
      throw_type_error(vm, "Right-hand side of 'instanceof' is not callable");
  } else if (!method->is_identical(vm.intrinsics.function_has_instance)) {
    return to_boolean(call(vm, method, target, value));
  }
  return ordinary_has_instance(vm, target, value);
}

bool ordinary_has_instance(Vm& vm, Handle<Value> constructor, Handle<Value> value) {
  if (!constructor->is_callable()) return false;
  if (constructor->is<BoundFunction>()) {
    vm.check_native_stack();
    return instance_of(vm, value, Local(vm, constructor->as<BoundFunction>()->target.get()));
  }
  if (!value->is_object()) return false;
  const auto prototype = get(vm, constructor, vm.names.prototype);
  if (!prototype->is_object()) {
    throw_type_error(
        vm, "Function has non-object prototype " + describe(prototype) + " in instanceof check");
  }
  return value->as<Object>()->inherits_from(prototype->as<Object>());
}

}  // namespace demovm
