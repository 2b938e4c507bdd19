// The specification's operations on properties. Any of them may allocate, run script and throw.
#pragma once

#include <optional>

#include "runtime/object.h"

namespace demovm {

// What a refused change does: strict code and built-ins throw a TypeError.
enum class OnFailure : uint8_t { Throw, ReturnFalse };

// A field that is absent is a hole, or is missing from `present`.
struct PropertyDescriptor {
  explicit PropertyDescriptor(Heap& heap) : value(heap), getter(heap), setter(heap) {}
  PropertyDescriptor(Heap& heap, Value data, Attributes flags)
      : value(heap, data), getter(heap), setter(heap), attributes(flags), present(attribute::all) {}

  bool is_accessor() const { return !getter->is_hole() || !setter->is_hole(); }
  bool is_data() const { return !value->is_hole() || (present & attribute::writable) != 0; }
  bool has(Attributes flag) const { return (attributes & flag) != 0; }
  void set(Attributes flag, bool on) {
    present |= flag;
    attributes = on ? attributes | flag : attributes & ~flag;
  }

  Local<Value> value;
  Local<Value> getter;
  Local<Value> setter;
  Attributes attributes = attribute::none;
  Attributes present = attribute::none;
};

// `base` may be any value: null and undefined throw. A private key is treated as any other, except
// that it is not inherited; the caller checks that it is there.
Local<Value> get(Vm& vm, Handle<Value> base, Handle<PropertyKey> key);
Local<Value> get(Vm& vm, Handle<Value> base, std::string_view name);
// This and set_index() allow an interrupt unless the element is dense: a length can be 2^53.
Local<Value> get_index(Vm& vm, Handle<Value> base, uint64_t index);
// base[key], for a key of any type.
Local<Value> get_computed(Vm& vm, Handle<Value> base, Handle<Value> key);
Local<Value> get_with_receiver(Vm& vm, Handle<Object> object, Handle<PropertyKey> key,
                               Handle<Value> receiver);
// Undefined if it is null or undefined; a TypeError if it is anything else but a function.
Local<Value> get_method(Vm& vm, Handle<Value> base, Handle<PropertyKey> key);

bool set(Vm& vm, Handle<Value> base, Handle<PropertyKey> key, Handle<Value> value,
         OnFailure on_failure = OnFailure::Throw);
void set_index(Vm& vm, Handle<Object> object, uint64_t index, Handle<Value> value);
bool set_computed(Vm& vm, Handle<Value> base, Handle<Value> key, Handle<Value> value,
                  OnFailure on_failure);
bool set_with_receiver(Vm& vm, Handle<Object> object, Handle<PropertyKey> key, Handle<Value> value,
                       Handle<Value> receiver, OnFailure on_failure);

bool has_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key);
bool has_own_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key);
// Whether it is an own property, and enumerable.
bool is_enumerable(Vm& vm, Handle<Object> object, Handle<PropertyKey> key);
// Runs no script.
std::optional<PropertyDescriptor> get_own_property(Vm& vm, Handle<Object> object,
                                                   Handle<PropertyKey> key);
bool define_own_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key,
                         const PropertyDescriptor& descriptor,
                         OnFailure on_failure = OnFailure::Throw);
bool create_data_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key,
                          Handle<Value> value, OnFailure on_failure = OnFailure::Throw);
bool delete_property(Vm& vm, Handle<Object> object, Handle<PropertyKey> key,
                     OnFailure on_failure = OnFailure::Throw);

// `prototype` is an object or null.
bool set_prototype(Vm& vm, Handle<Object> object, Handle<Value> prototype,
                   OnFailure on_failure = OnFailure::Throw);
void prevent_extensions(Vm& vm, Handle<Object> object);

enum class Integrity : uint8_t { Sealed, Frozen };
void set_integrity(Vm& vm, Handle<Object> object, Integrity level);
bool has_integrity(Vm& vm, Handle<Object> object, Integrity level);

enum class KeyFilter : uint8_t { All, Strings, Symbols, EnumerableStrings };
// PropertyKeys in the specification's order: indices, strings, symbols. Runs no script.
LocalList own_keys(Vm& vm, Handle<Object> object, KeyFilter filter = KeyFilter::All);
// Turns the indices among `keys` into strings, as script sees them.
void spell_out_indices(Vm& vm, LocalList& keys);
// Calls each(Handle<PropertyKey>) for the own keys that are enumerable when their turn comes.
template <typename Each>
void for_each_enumerable(Vm& vm, Handle<Object> object, KeyFilter filter, Each&& each) {
  const LocalList keys = own_keys(vm, object, filter);
  for (size_t i = 0; i < keys.size(); ++i) {
    if (is_enumerable(vm, object, keys.key(i))) each(keys.key(i));
  }
}
// The strings that for-in visits. The array may be shared, and must not be changed.
Local<ValueArray> for_in_keys(Vm& vm, Handle<Object> object);
// What object spread and rest do. `excluded` holds rooted PropertyKeys.
void copy_data_properties(Vm& vm, Handle<Object> target, Handle<Value> source,
                          std::span<const Value> excluded = {});

uint64_t length_of_array_like(Vm& vm, Handle<Object> object);
// The arguments for `apply`.
LocalList list_from_array_like(Vm& vm, Handle<Value> value);
Local<Value> species_constructor(Vm& vm, Handle<Object> object, Handle<Object> fallback);

// For inline caches.
//
// A cacheable result holds for any object of the same shape: for good if the property is its own,
// and otherwise while vm.prototype_epoch stays the same. That covers a property that is absent, and
// so the adding of one: cache the shapes before and after if the one is the other's parent.
struct CacheableLookup {
  bool is_cacheable = false;
  Object* holder = nullptr;  // Null if the property is absent.
  PropertyInfo property;
};
// Does not allocate or run script. `key` is not an index. An array's length is not cacheable, nor
// is a function's length, name or prototype until the slow path has once been taken.
CacheableLookup lookup_for_cache(Vm& vm, Object* object, PropertyKey key);

// Where the properties of a string, number, boolean or symbol are looked up.
Handle<Object> prototype_of_primitive(Vm& vm, Value primitive);

}  // namespace demovm
