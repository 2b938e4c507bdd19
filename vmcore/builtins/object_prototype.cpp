// Object.prototype.
#include "builtins/object.h"

namespace demovm {
namespace {

// The getter or the setter.
using AccessorHalf = Local<Value> PropertyDescriptor::*;

std::string_view builtin_tag(Object* object) {
  if (const auto* const wrapper = object->try_as<PrimitiveWrapper>()) {
    if (wrapper->value.is_string()) return "String";
    if (wrapper->value.is_number()) return "Number";
    if (wrapper->value.is_boolean()) return "Boolean";
  }
  if (object->is<Array>() || object->is<Arguments>() || object->is<Date>() ||
      object->is<RegExp>()) {
    return kind_name(object->kind());
  }
  if (object->is<ErrorObject>()) return "Error";
  return Value(object).is_callable() ? "Function" : "Object";
}

template <bool (*test)(Vm&, Handle<Object>, Handle<PropertyKey>)>
Value test_own(Vm& vm, const CallArgs& args) {
  const auto key = to_property_key(vm, args[0]);
  return Value::boolean(test(vm, to_object(vm, args.this_value), key));
}

Value is_prototype_of(Vm& vm, const CallArgs& args) {
  if (!args[0]->is_object()) return Value::boolean(false);
  const auto object = to_object(vm, args.this_value);
  return Value::boolean(args[0]->as<Object>()->inherits_from(object));
}

Value to_locale_string(Vm& vm, const CallArgs& args) {
  return call(vm, get(vm, args.this_value, vm.names.to_string), args.this_value);
}

Value value_of(Vm& vm, const CallArgs& args) { return to_object(vm, args.this_value); }

Value get_proto(Vm& vm, const CallArgs& args) {
  return prototype_value(to_object(vm, args.this_value));
}

Value set_proto(Vm& vm, const CallArgs& args) {
  if (args.this_value->is_nullish()) throw_incompatible_receiver(vm, args);
  if (args.this_value->is_object() && (args[0]->is_object() || args[0]->is_null())) {
    set_prototype(vm, args.this_value.as<Object>(), args[0]);
  }
  return Value::undefined();
}

template <AccessorHalf half>
Value define_accessor(Vm& vm, const CallArgs& args) {
  const auto object = to_object(vm, args.this_value);
  PropertyDescriptor descriptor(vm);
  descriptor.*half = require_callable(vm, args[1]);
  descriptor.set(attribute::enumerable | attribute::configurable, true);
  define_own_property(vm, object, to_property_key(vm, args[0]), descriptor);
  return Value::undefined();
}

template <AccessorHalf half>
Value lookup_accessor(Vm& vm, const CallArgs& args) {
  auto object = to_object(vm, args.this_value);
  const auto key = to_property_key(vm, args[0]);
  for (; *object != nullptr; object = object->prototype()) {
    if (const auto descriptor = get_own_property(vm, object, key)) {
      return descriptor->is_accessor() ? ((*descriptor).*half).get() : Value::undefined();
    }
  }
  return Value::undefined();
}

}  // namespace

Value object_to_string(Vm& vm, const CallArgs& args) {
  StringBuilder text(vm);
  text.append_ascii("[object ");
  if (args.this_value->is_nullish()) {
    text.append_ascii(args.this_value->is_null() ? "Null" : "Undefined");
  } else {
    const auto object = to_object(vm, args.this_value);
    const auto tag = get(vm, object, vm.symbols.to_string_tag);
    tag->is_string() ? text.append(tag->as<String>()) : text.append_ascii(builtin_tag(object));
  }
  text.append(']');
  return text.build();
}

void install_object_prototype(Vm& vm) {
  Builder(vm, vm.intrinsics.object_prototype)
      .pure("hasOwnProperty", 1, test_own<has_own_property>)
      .pure("isPrototypeOf", 1, is_prototype_of)
      .pure("propertyIsEnumerable", 1, test_own<is_enumerable>)
      .pure("toLocaleString", 0, to_locale_string)
      .pure("toString", 0, object_to_string)
      .pure("valueOf", 0, value_of)
      .getter("__proto__", get_proto, set_proto)
      .pure("__defineGetter__", 2, define_accessor<&PropertyDescriptor::getter>)
      .pure("__defineSetter__", 2, define_accessor<&PropertyDescriptor::setter>)
      .pure("__lookupGetter__", 1, lookup_accessor<&PropertyDescriptor::getter>)
      .pure("__lookupSetter__", 1, lookup_accessor<&PropertyDescriptor::setter>);
}

}  // namespace demovm
