// Reflect.
#include "builtins/builtins.h"
#include "builtins/object.h"

namespace demovm {
namespace {

constexpr OnFailure quietly = OnFailure::ReturnFalse;

// The first two arguments of most of these functions.
struct Target {
  Target(Vm& vm, const CallArgs& args)
      : object(require_object(vm, args[0])), key(to_property_key(vm, args[1])) {}

  Handle<Object> object;
  Local<PropertyKey> key;
};

Value reflect_construct(Vm& vm, const CallArgs& args) {
  const auto constructor = require_constructor(vm, args[0]);
  const auto new_target = args.size() > 2 ? require_constructor(vm, args[2]) : constructor;
  return construct_with_list(vm, constructor, new_target, list_from_array_like(vm, args[1]).span());
}

Value reflect_define(Vm& vm, const CallArgs& args) {
  const auto [object, key] = Target(vm, args);
  return Value::boolean(define_own_property(vm, object, key, to_descriptor(vm, args[2]), quietly));
}

Value reflect_delete(Vm& vm, const CallArgs& args) {
  const auto [object, key] = Target(vm, args);
  return Value::boolean(delete_property(vm, object, key, quietly));
}

Value reflect_get(Vm& vm, const CallArgs& args) {
  const auto [object, key] = Target(vm, args);
  return get_with_receiver(vm, object, key, args[args.size() > 2 ? 2 : 0]);
}

Value reflect_set(Vm& vm, const CallArgs& args) {
  const auto [object, key] = Target(vm, args);
  const auto receiver = args[args.size() > 3 ? 3 : 0];
  return Value::boolean(set_with_receiver(vm, object, key, args[2], receiver, quietly));
}

Value reflect_describe(Vm& vm, const CallArgs& args) {
  const auto [object, key] = Target(vm, args);
  return describe_own_property(vm, object, key);
}

Value reflect_has(Vm& vm, const CallArgs& args) {
  const auto [object, key] = Target(vm, args);
  return Value::boolean(has_property(vm, object, key));
}

Value reflect_get_prototype(Vm& vm, const CallArgs& args) {
  return prototype_value(require_object(vm, args[0]));
}

Value reflect_set_prototype(Vm& vm, const CallArgs& args) {
  const auto object = require_object(vm, args[0]);
  return Value::boolean(set_prototype(vm, object, require_object_or_null(vm, args[1]), quietly));
}

Value reflect_is_extensible(Vm& vm, const CallArgs& args) {
  return Value::boolean(require_object(vm, args[0])->is_extensible());
}

Value reflect_prevent_extensions(Vm& vm, const CallArgs& args) {
  prevent_extensions(vm, require_object(vm, args[0]));
  return Value::boolean(true);
}

Value reflect_own_keys(Vm& vm, const CallArgs& args) {
  return own_keys_array(vm, require_object(vm, args[0]), KeyFilter::All);
}

}  // namespace

void install_reflect(Vm& vm) {
  Builder(vm, define_namespace(vm, "Reflect"))
      .forwarding("apply", 3, Forwarding::ReflectApply)
      .pure("construct", 2, reflect_construct)
      .pure("defineProperty", 3, reflect_define)
      .pure("deleteProperty", 2, reflect_delete)
      .pure("get", 2, reflect_get)
      .pure("getOwnPropertyDescriptor", 2, reflect_describe)
      .pure("getPrototypeOf", 1, reflect_get_prototype)
      .pure("has", 2, reflect_has)
      .pure("isExtensible", 1, reflect_is_extensible)
      .pure("ownKeys", 1, reflect_own_keys)
      .pure("preventExtensions", 1, reflect_prevent_extensions)
      .pure("set", 3, reflect_set)
      .pure("setPrototypeOf", 2, reflect_set_prototype);
}

}  // namespace demovm
