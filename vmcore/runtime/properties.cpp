// Reading, assigning and deleting properties.
#include "runtime/properties.h"

#include "runtime/atoms.h"
#include "runtime/conversions.h"
#include "runtime/describe.h"
#include "runtime/own_property.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

constexpr std::string_view read_only = "Cannot assign to read only property '{}' of object";

// Moves `holder` up the prototype chain, to the object that answers for the key or to the last.
OwnProperty find_inherited(Vm& vm, Local<Object>& holder, Handle<PropertyKey> key) {
  while (true) {
    const OwnProperty property = find_own(vm, holder, key);
    if (property || holder->prototype() == nullptr || is_private_key(key) ||
        is_typed_array_element(holder, key)) {
      return property;
    }
    holder = holder->prototype();
  }
}

bool is_own_key_of_string(Vm& vm, Value base, PropertyKey key) {
  if (!base.is_string()) return false;
  return key.is_index() ? key.as_index() < base.as<String>()->length
                        : key.is_identical(vm.names.length);
}

[[noreturn]] void throw_nullish_base(Vm& vm, Value base, const std::string& key, bool is_read) {
  throw_type_error(vm, std::string("Cannot ") + (is_read ? "read" : "set") + " properties of " +
                           describe(base) + " (" + (is_read ? "reading" : "setting") + " '" + key +
                           "')");
}

// A key that is an object is not converted for a base that is about to be refused.
Local<PropertyKey> computed_key(Vm& vm, Handle<Value> base, Handle<Value> key, bool is_read) {
  if (base->is_nullish() && key->is_object()) throw_nullish_base(vm, base, describe(key), is_read);
  return to_property_key(vm, key);
}

// The last step of an assignment that found a writable data property, or none.
bool assign_to_receiver(Vm& vm, Handle<Value> receiver, Handle<PropertyKey> key,
                        Handle<Value> value, OnFailure on_failure) {
  if (!receiver->is_object()) {
    return refuse(vm, on_failure, "Cannot create property '{}' on a primitive value", key);
  }
  const auto object = receiver.as<Object>();
  const OwnProperty existing = find_own(vm, object, key);
  if (!existing) return create_data_property(vm, object, key, value, on_failure);
  if (!existing.has(attribute::writable)) return refuse(vm, on_failure, read_only, key);
  PropertyDescriptor change(vm);
  change.value = value;
  return define_own_property(vm, object, key, change, on_failure);
}

}  // namespace

Handle<Object> prototype_of_primitive(Vm& vm, Value primitive) {
  if (primitive.is_string()) return vm.intrinsics.string_prototype;
  if (primitive.is_number()) return vm.intrinsics.number_prototype;
  return primitive.is_boolean() ? vm.intrinsics.boolean_prototype : vm.intrinsics.symbol_prototype;
}

Local<Value> get_with_receiver(Vm& vm, Handle<Object> object, Handle<PropertyKey> key,
                               Handle<Value> receiver) {
  Local holder(vm, object);
  const OwnProperty property = find_inherited(vm, holder, key);
  if (!property) return Local(vm, Value::undefined());
  if (!property.has(attribute::accessor)) return Local(vm, property.value);
  const Local getter(vm, property.value.as<Accessor>()->getter.get());
  return getter->is_undefined() ? getter : call(vm, getter, receiver);
}

Local<Value> get(Vm& vm, Handle<Value> base, Handle<PropertyKey> key) {
  if (base->is_object()) return get_with_receiver(vm, base.as<Object>(), key, base);
  if (base->is_nullish()) throw_nullish_base(vm, base, describe_key(key), true);
  if (is_own_key_of_string(vm, base, key)) {
    const auto string = base.as<String>();
    if (!key->is_index()) return Local(vm, Value::number(string->length));
    flatten(vm, string);
    return single_unit_string(vm, string->at(key->as_index()));
  }
  return get_with_receiver(vm, prototype_of_primitive(vm, base), key, base);
}

Local<Value> get(Vm& vm, Handle<Value> base, std::string_view name) {
  return get(vm, base, source_key(vm, name));
}

Local<Value> get_index(Vm& vm, Handle<Value> base, uint64_t index) {
  if (base->is_object() && index <= PropertyKey::max_index) {
    const Value element = base->as<Object>()->dense_element(index);
    if (!element.is_hole()) return Local(vm, element);
  }
  vm.allow_interrupt();
  return get(vm, base, index_key(vm, index));
}

Local<Value> get_computed(Vm& vm, Handle<Value> base, Handle<Value> key) {
  return get(vm, base, computed_key(vm, base, key, true));
}

Local<Value> get_method(Vm& vm, Handle<Value> base, Handle<PropertyKey> key) {
  auto method = get(vm, base, key);
  if (method->is_nullish()) {
    method = Value::undefined();
  } else if (!method->is_callable()) {
    throw_type_error(vm, describe(method) + " is not a function");
  }
  return method;
}

bool set_with_receiver(Vm& vm, Handle<Object> object, Handle<PropertyKey> key, Handle<Value> value,
                       Handle<Value> receiver, OnFailure on_failure) {
  Local holder(vm, object);
  const OwnProperty property = find_inherited(vm, holder, key);
  const bool is_own = receiver->is_identical(holder);

  if (is_typed_array_element(holder, key)) {
    if (is_own) set_typed_array_element(vm, holder.as<TypedArray>(), key, value);
    if (is_own || !property) return true;
  } else if (property && property.has(attribute::accessor)) {
    const Local setter(vm, property.value.as<Accessor>()->setter.get());
    if (setter->is_undefined()) {
      return refuse(vm, on_failure, "Cannot set property {} of an object which has only a getter",
                    key);
    }
    call(vm, setter, receiver, value);
    return true;
  } else if (property && !property.has(attribute::writable)) {
    return refuse(vm, on_failure, read_only, key);
  } else if (property && is_own && property.location != nullptr) {
    vm.check_write(holder);
    vm.heap.write(*property.location, value);
    return true;
  } else if (!property && receiver->is_identical(object)) {
    return create_data_property(vm, object, key, value, on_failure);
  }
  return assign_to_receiver(vm, receiver, key, value, on_failure);
}

bool set(Vm& vm, Handle<Value> base, Handle<PropertyKey> key, Handle<Value> value,
         OnFailure on_failure) {
  if (base->is_object())
    return set_with_receiver(vm, base.as<Object>(), key, value, base, on_failure);
  if (base->is_nullish()) throw_nullish_base(vm, base, describe_key(key), false);
  if (is_own_key_of_string(vm, base, key)) return refuse(vm, on_failure, read_only, key);
  return set_with_receiver(vm, prototype_of_primitive(vm, base), key, value, base, on_failure);
}

void set_index(Vm& vm, Handle<Object> object, uint64_t index, Handle<Value> value) {
  if (object->is<Array>() && index <= PropertyKey::max_index && !vm.forbids_side_effects() &&
      try_store_dense(vm, object->as<Array>(), index, value)) {
    return;
  }
  vm.allow_interrupt();
  set(vm, object, index_key(vm, index), value);
}

bool set_computed(Vm& vm, Handle<Value> base, Handle<Value> key, Handle<Value> value,
                  OnFailure on_failure) {
  return set(vm, base, computed_key(vm, base, key, false), value, on_failure);
}

bool has_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key) {
  Local holder(vm, object);
  return static_cast<bool>(find_inherited(vm, holder, key));
}

bool has_own_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key) {
  return static_cast<bool>(find_own(vm, object, key));
}

bool delete_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key, OnFailure on_failure) {
  const OwnProperty property = find_own(vm, object, key);
  if (!property) return true;
  if (!property.has(attribute::configurable) || property.location == nullptr) {
    return refuse(vm, on_failure, "Cannot delete property '{}' of object", key);
  }
  vm.check_write(object);
  unmap_argument(object, key);
  remove_own(vm, object, key);
  return true;
}

uint64_t length_of_array_like(Vm& vm, Handle<Object> object) {
  if (const auto* const array = object->try_as<Array>()) return array->length;
  return to_length(vm, get(vm, object, vm.names.length));
}

LocalList list_from_array_like(Vm& vm, Handle<Value> value) {
  constexpr uint64_t max_arguments = 1 << 22;
  if (!value->is_object()) throw_type_error(vm, "CreateListFromArrayLike called on non-object");
  const uint64_t length = length_of_array_like(vm, value.as<Object>());
  if (length > max_arguments) throw_range_error(vm, "Too many arguments in function call");
  LocalList list(vm);
  list.values().reserve(length);
  for (uint64_t i = 0; i < length; ++i) list.push_back(get_index(vm, value, i));
  return list;
}

Local<Value> species_constructor(Vm& vm, Handle<Object> object, Handle<Object> fallback) {
  const auto constructor = get(vm, object, vm.names.constructor);
  if (constructor->is_undefined()) return Local(vm, fallback);
  if (!constructor->is_object()) throw_type_error(vm, "The .constructor property is not an object");
  auto species = get(vm, constructor, vm.symbols.species);
  if (species->is_nullish()) return Local(vm, fallback);
  if (!is_constructor(species)) {
    throw_type_error(vm, "object.constructor[Symbol.species] is not a constructor");
  }
  return species;
}

}  // namespace demovm
