// The Object constructor and its functions.
#include "builtins/object.h"

#include "builtins/builtins.h"

namespace demovm {
namespace {

Value construct_object(Vm& vm, const CallArgs& args) {
  if (args.is_construct() && !args.new_target->is_identical(args.callee)) {
    return allocate_instance(vm, args.new_target.as<Object>());
  }
  return args[0]->is_nullish() ? new_plain_object(vm) : to_object(vm, args[0]);
}

Value assign(Vm& vm, const CallArgs& args) {
  const auto target = to_object(vm, args[0]);
  for (size_t i = 1; i < args.size(); ++i) {
    if (args[i]->is_nullish()) continue;
    const auto source = to_object(vm, args[i]);
    for_each_enumerable(vm, source, KeyFilter::All, [&](Handle<PropertyKey> key) {
      set(vm, target, key, get(vm, source, key));
    });
  }
  return target;
}

void define_all(Vm& vm, Handle<Object> object, Handle<Value> properties) {
  const auto source = to_object(vm, properties);
  std::vector<std::pair<Local<PropertyKey>, PropertyDescriptor>> definitions;
  for_each_enumerable(vm, source, KeyFilter::All, [&](Handle<PropertyKey> key) {
    const auto descriptor = to_descriptor(vm, get(vm, source, key));
    definitions.emplace_back(Local(vm, key), descriptor);
  });
  for (const auto& [key, descriptor] : definitions)
    define_own_property(vm, object, key, descriptor);
}

Value create(Vm& vm, const CallArgs& args) {
  const auto object = new_object(vm, require_object_or_null(vm, args[0]), 4);
  if (!args[1]->is_undefined()) define_all(vm, object, args[1]);
  return object;
}

Value define_properties(Vm& vm, const CallArgs& args) {
  define_all(vm, require_object(vm, args[0]), args[1]);
  return args[0];
}

Value define_property(Vm& vm, const CallArgs& args) {
  const auto object = require_object(vm, args[0]);
  const auto key = to_property_key(vm, args[1]);
  define_own_property(vm, object, key, to_descriptor(vm, args[2]));
  return object;
}

template <IterationKind yields>
Value list_properties(Vm& vm, const CallArgs& args) {
  const auto object = to_object(vm, args[0]);
  const auto list = new_array(vm);
  for_each_enumerable(vm, object, KeyFilter::Strings, [&](Handle<PropertyKey> key) {
    auto item = get(vm, object, key);
    if (yields == IterationKind::Entries) item = new_pair(vm, key_to_value(vm, key), item);
    array_push(vm, list, item);
  });
  return list;
}

template <KeyFilter filter>
Value list_keys(Vm& vm, const CallArgs& args) {
  return own_keys_array(vm, to_object(vm, args[0]), filter);
}

Value from_entries(Vm& vm, const CallArgs& args) {
  const auto object = new_plain_object(vm);
  iterate_entries(vm, args[0], [&](Handle<Value> key, Handle<Value> value) {
    create_data_property(vm, object, to_property_key(vm, key), value);
  });
  return object;
}

Value get_descriptor(Vm& vm, const CallArgs& args) {
  const auto object = to_object(vm, args[0]);
  return describe_own_property(vm, object, to_property_key(vm, args[1]));
}

Value get_descriptors(Vm& vm, const CallArgs& args) {
  const auto object = to_object(vm, args[0]);
  const auto descriptors = new_plain_object(vm);
  const LocalList keys = own_keys(vm, object);
  for (size_t i = 0; i < keys.size(); ++i) {
    put_own(vm, descriptors, keys.key(i), describe_own_property(vm, object, keys.key(i)));
  }
  return descriptors;
}

Value get_prototype_of(Vm& vm, const CallArgs& args) {
  return prototype_value(to_object(vm, args[0]));
}

Value set_prototype_of(Vm& vm, const CallArgs& args) {
  if (args[0]->is_nullish())
    throw_type_error(vm, "Object.setPrototypeOf called on null or undefined");
  const auto prototype = require_object_or_null(vm, args[1]);
  if (args[0]->is_object()) set_prototype(vm, args[0].as<Object>(), prototype);
  return args[0];
}

Value has_own(Vm& vm, const CallArgs& args) {
  const auto object = to_object(vm, args[0]);
  return Value::boolean(has_own_property(vm, object, to_property_key(vm, args[1])));
}

Value is(Vm& vm, const CallArgs& args) { return Value::boolean(same_value(vm, args[0], args[1])); }

Value is_extensible(Vm&, const CallArgs& args) {
  return Value::boolean(args[0]->is_object() && args[0]->as<Object>()->is_extensible());
}

Value forbid_extensions(Vm& vm, const CallArgs& args) {
  if (args[0]->is_object()) prevent_extensions(vm, args[0].as<Object>());
  return args[0];
}

template <Integrity level>
Value lock(Vm& vm, const CallArgs& args) {
  if (args[0]->is_object()) set_integrity(vm, args[0].as<Object>(), level);
  return args[0];
}

template <Integrity level>
Value is_locked(Vm& vm, const CallArgs& args) {
  return Value::boolean(!args[0]->is_object() || has_integrity(vm, args[0].as<Object>(), level));
}

}  // namespace

PropertyDescriptor to_descriptor(Vm& vm, Handle<Value> value) {
  if (!value->is_object())
    throw_type_error(vm, "Property description must be an object: " + describe(value));
  const auto field = [&](Handle<PropertyKey> key) {
    return has_property(vm, value.as<Object>(), key) ? get(vm, value, key) : Local<Value>(vm);
  };
  PropertyDescriptor descriptor(vm);
  const auto read_flag = [&](Handle<PropertyKey> key, Attributes flag) {
    if (const auto on = field(key); !on->is_hole()) descriptor.set(flag, to_boolean(on));
  };
  const auto function_field = [&](Handle<PropertyKey> key) {
    auto function = field(key);
    if (!function->is_hole() && !function->is_undefined()) require_callable(vm, function);
    return function;
  };

  read_flag(vm.names.enumerable, attribute::enumerable);
  read_flag(vm.names.configurable, attribute::configurable);
  descriptor.value = field(vm.names.value);
  read_flag(vm.names.writable, attribute::writable);
  descriptor.getter = function_field(vm.names.get);
  descriptor.setter = function_field(vm.names.set);
  if (descriptor.is_accessor() && descriptor.is_data()) {
    throw_type_error(vm,
                     "Invalid property descriptor. Cannot both specify accessors and a value or "
                     "writable attribute");
  }
  return descriptor;
}

Local<Value> describe_own_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key) {
  const auto descriptor = get_own_property(vm, object, key);
  if (!descriptor) return Local(vm, Value::undefined());
  auto result = new_plain_object(vm);
  const auto put_flag = [&](Handle<PropertyKey> name, Attributes flag) {
    put_own(vm, result, name, Value::boolean(descriptor->has(flag)));
  };
  if (descriptor->is_accessor()) {
    put_own(vm, result, vm.names.get, descriptor->getter);
    put_own(vm, result, vm.names.set, descriptor->setter);
  } else {
    put_own(vm, result, vm.names.value, descriptor->value);
    put_flag(vm.names.writable, attribute::writable);
  }
  put_flag(vm.names.enumerable, attribute::enumerable);
  put_flag(vm.names.configurable, attribute::configurable);
  return result;
}

Local<Array> own_keys_array(Vm& vm, Handle<Object> object, KeyFilter filter) {
  LocalList keys = own_keys(vm, object, filter);
  spell_out_indices(vm, keys);
  return new_array_from(vm, keys.span());
}

Handle<Value> require_object_or_null(Vm& vm, Handle<Value> value) {
  if (!value->is_object() && !value->is_null()) {
    throw_type_error(vm, "Object prototype may only be an Object or null: " + describe(value));
  }
  return value;
}

void install_object(Vm& vm) {
  const auto constructor = define_constructor(vm, {"Object", 1, construct_object, Purity::Pure},
                                              vm.intrinsics.object_prototype);
  Builder(vm, constructor)
      .pure("assign", 2, assign)
      .pure("create", 2, create)
      .pure("defineProperties", 2, define_properties)
      .pure("defineProperty", 3, define_property)
      .pure("entries", 1, list_properties<IterationKind::Entries>)
      .pure("freeze", 1, lock<Integrity::Frozen>)
      .pure("fromEntries", 1, from_entries)
      .pure("getOwnPropertyDescriptor", 2, get_descriptor)
      .pure("getOwnPropertyDescriptors", 1, get_descriptors)
      .pure("getOwnPropertyNames", 1, list_keys<KeyFilter::Strings>)
      .pure("getOwnPropertySymbols", 1, list_keys<KeyFilter::Symbols>)
      .pure("getPrototypeOf", 1, get_prototype_of)
      .pure("hasOwn", 2, has_own)
      .pure("is", 2, is)
      .pure("isExtensible", 1, is_extensible)
      .pure("isFrozen", 1, is_locked<Integrity::Frozen>)
      .pure("isSealed", 1, is_locked<Integrity::Sealed>)
      .pure("keys", 1, list_keys<KeyFilter::EnumerableStrings>)
      .pure("preventExtensions", 1, forbid_extensions)
      .pure("seal", 1, lock<Integrity::Sealed>)
      .pure("setPrototypeOf", 2, set_prototype_of)
      .pure("values", 1, list_properties<IterationKind::Values>);
  install_object_prototype(vm);
}

}  // namespace demovm
