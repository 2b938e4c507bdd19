// Defining properties, and the other changes to an object's structure.
#include "runtime/atoms.h"
#include "runtime/conversions.h"
#include "runtime/describe.h"
#include "runtime/elements.h"
#include "runtime/operators.h"
#include "runtime/own_property.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

constexpr std::string_view cannot_redefine = "Cannot redefine property: {}";

bool keeps(Vm& vm, Handle<Value> current, Handle<Value> wanted) {
  return wanted->is_hole() || same_value(vm, current, wanted);
}

bool is_allowed(Vm& vm, const PropertyDescriptor& current, const PropertyDescriptor& change) {
  if (current.has(attribute::configurable)) return true;
  const Attributes flipped = (current.attributes ^ change.attributes) & change.present;
  if ((flipped & (attribute::configurable | attribute::enumerable)) != 0) return false;
  if (current.is_accessor()) {
    return !change.is_data() && keeps(vm, current.getter, change.getter) &&
           keeps(vm, current.setter, change.setter);
  }
  if (change.is_accessor()) return false;
  return current.has(attribute::writable) ||
         (!change.has(attribute::writable) && keeps(vm, current.value, change.value));
}

Value first_present(Value wanted, Value current) {
  return !wanted.is_hole() ? wanted : !current.is_hole() ? current : Value::undefined();
}

void apply(Vm& vm, Handle<Object> object, Handle<PropertyKey> key,
           const PropertyDescriptor& current, const PropertyDescriptor& change) {
  Attributes attributes =
      (current.attributes & ~change.present) | (change.attributes & change.present);
  Local value(vm, first_present(change.value, current.value));

  if (change.is_accessor() || (current.is_accessor() && !change.is_data())) {
    auto* const accessor = vm.heap.make<Accessor>();
    accessor->getter.init(first_present(change.getter, current.getter));
    accessor->setter.init(first_present(change.setter, current.setter));
    value = accessor;
    attributes = (attributes & ~attribute::writable) | attribute::accessor;
  } else if (Value* const parameter = mapped_argument(object, key)) {
    vm.heap.write(*parameter, value);
  }
  if ((attributes & attribute::writable) == 0) unmap_argument(object, key);
  put_own(vm, object, key, value, attributes);
}

bool define_array_length(Vm& vm, Handle<Array> array, PropertyDescriptor change,
                         OnFailure on_failure) {
  if (!change.value->is_hole()) {
    const uint32_t length = to_uint32(vm, change.value);
    if (length != to_number(vm, change.value)) throw_range_error(vm, "Invalid array length");
    change.value = Value::number(length);
  }
  if (!is_allowed(vm, *get_own_property(vm, array, vm.names.length), change)) {
    return refuse(vm, on_failure, cannot_redefine, vm.names.length);
  }
  const bool is_resized = change.value->is_hole() ||
                          resize_array(vm, array, static_cast<uint32_t>(change.value->as_number()));
  if ((change.present & ~change.attributes & attribute::writable) != 0) {
    make_elements_sparse(vm, array);
    array->has_readonly_length = true;
  }
  return is_resized || refuse(vm, on_failure, "Cannot delete property '{}' of array",
                              PropertyKey::from_index(array->length - 1));
}

bool define_typed_array_element(Vm& vm, Handle<TypedArray> array, Handle<PropertyKey> key,
                                const PropertyDescriptor& change, OnFailure on_failure) {
  if (!find_own(vm, array, key)) return refuse(vm, on_failure, "Invalid typed array index {}", key);
  if (change.is_accessor() || (change.present & ~change.attributes) != 0) {
    return refuse(vm, on_failure, cannot_redefine, key);
  }
  if (!change.value->is_hole()) set_typed_array_element(vm, array, key, change.value);
  return true;
}

bool may_add(const Object* object, PropertyKey key) {
  if (object->is<Array>() && key.is_index()) {
    const auto* const array = object->as<Array>();
    if (array->has_readonly_length && key.as_index() >= array->length) return false;
  }
  return object->is_extensible() || is_private_key(key);
}

}  // namespace

std::optional<PropertyDescriptor> get_own_property(Vm& vm, Handle<Object> object,
                                                   Handle<PropertyKey> key) {
  const OwnProperty property = find_own(vm, object, key);
  if (!property) return std::nullopt;
  if (!property.has(attribute::accessor))
    return PropertyDescriptor(vm, property.value, property.attributes);
  PropertyDescriptor descriptor(vm);
  descriptor.getter = property.value.as<Accessor>()->getter;
  descriptor.setter = property.value.as<Accessor>()->setter;
  descriptor.present = attribute::enumerable | attribute::configurable;
  descriptor.attributes = property.attributes & descriptor.present;
  return descriptor;
}

bool define_own_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key,
                         const PropertyDescriptor& descriptor, OnFailure on_failure) {
  vm.check_write(object);
  if (is_array_length(vm, object, key)) {
    return define_array_length(vm, object.as<Array>(), descriptor, on_failure);
  }
  if (is_typed_array_element(object, key)) {
    return define_typed_array_element(vm, object.as<TypedArray>(), key, descriptor, on_failure);
  }

  const auto current = get_own_property(vm, object, key);
  if (!current) {
    if (!may_add(object, key)) {
      return refuse(vm, on_failure, "Cannot add property {}, object is not extensible", key);
    }
    apply(vm, object, key, PropertyDescriptor(vm), descriptor);
    return true;
  }
  if (!is_allowed(vm, *current, descriptor)) return refuse(vm, on_failure, cannot_redefine, key);
  // Otherwise nothing changes, and a string's characters must not be stored.
  if (current->has(attribute::configurable | attribute::writable)) {
    apply(vm, object, key, *current, descriptor);
  }
  return true;
}

bool create_data_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key,
                          Handle<Value> value, OnFailure on_failure) {
  if (!find_own(vm, object, key) && may_add(object, key) && !object->is<TypedArray>()) {
    vm.check_write(object);
    put_own(vm, object, key, value);
    return true;
  }
  return define_own_property(vm, object, key, {vm, value, attribute::all}, on_failure);
}

bool set_prototype(Vm& vm, Handle<Object> object, Handle<Value> prototype, OnFailure on_failure) {
  if (object->prototype() == prototype->try_as<Object>()) return true;
  const auto fail = [&](const std::string& message) {
    if (on_failure == OnFailure::Throw) throw_type_error(vm, message);
    return false;
  };
  if (*object == *vm.intrinsics.object_prototype)
    return fail("Object.prototype's prototype cannot be set");
  if (!object->is_extensible()) return fail(describe(object) + " is not extensible");
  for (auto* link = prototype->try_as<Object>(); link != nullptr; link = link->prototype()) {
    if (link == *object) return fail("Cyclic __proto__ value");
  }
  vm.check_write(object);

  materialize_function(vm, object);
  if (const Shape* const old = object->shape(); !old->is_dictionary && old->property_count == 0) {
    const auto shape = empty_shape(vm, prototype, old->object_kind, old->inline_capacity);
    object->set_shape(shape);
    return true;
  }
  if (prototype->is_object()) mark_as_prototype(vm, prototype.as<Object>());
  make_shape_unique(vm, object);
  object->shape()->prototype.set(vm, prototype->try_as<Object>());
  object->shape()->constructor.clear();
  object->shape()->constructor_name.clear();
  return true;
}

void prevent_extensions(Vm& vm, Handle<Object> object) {
  if (!object->is_extensible()) return;
  vm.check_write(object);
  if (object->is<Array>() || !object->elements.is_hole()) make_elements_sparse(vm, object);
  make_shape_unique(vm, object);
  object->shape()->is_extensible = false;
}

void set_integrity(Vm& vm, Handle<Object> object, Integrity level) {
  prevent_extensions(vm, object);
  const LocalList keys = own_keys(vm, object);
  for (size_t i = 0; i < keys.size(); ++i) {
    PropertyDescriptor change(vm);
    change.set(attribute::configurable, false);
    if (level == Integrity::Frozen && !find_own(vm, object, keys.key(i)).has(attribute::accessor)) {
      change.set(attribute::writable, false);
    }
    define_own_property(vm, object, keys.key(i), change);
  }
}

bool has_integrity(Vm& vm, Handle<Object> object, Integrity level) {
  if (object->is_extensible()) return false;
  const Attributes forbidden = attribute::configurable |
                               (level == Integrity::Frozen ? attribute::writable : attribute::none);
  const LocalList keys = own_keys(vm, object);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (find_own(vm, object, keys.key(i)).has(forbidden)) return false;
  }
  return true;
}

}  // namespace demovm
