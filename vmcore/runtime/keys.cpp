// Listing an object's properties.
#include <algorithm>

#include "runtime/atoms.h"
#include "runtime/conversions.h"
#include "runtime/own_property.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

// The indices that an exotic object has without storing them.
uint32_t computed_element_count(Object* object) {
  if (const auto* const array = object->try_as<TypedArray>()) return array->length;
  const auto* const wrapper = object->try_as<PrimitiveWrapper>();
  return wrapper != nullptr && wrapper->value.is_string() ? wrapper->value.as<String>()->length : 0;
}

void add_string_keys(Vm& vm, Object* object, Attributes required, LocalList& keys) {
  const uint32_t computed = computed_element_count(object);
  vm.heap.check_working_memory(computed * sizeof(Value));
  for (uint32_t i = 0; i < computed; ++i) keys.push_back(PropertyKey::from_index(i));
  for_each_element(object, [&](uint32_t index, Value, Attributes attributes) {
    if ((attributes & required) == required) keys.push_back(PropertyKey::from_index(index));
  });
  if (object->elements.is<HashTable>()) std::ranges::sort(keys.values(), {}, &Value::as_number);

  if (object->is<Array>() && required == attribute::none) keys.push_back(vm.names.length);
  for_each_named(object, [&](PropertyKey key, Value, Attributes attributes) {
    if (key.is_string() && (attributes & required) == required) keys.push_back(key);
  });
}

bool has_enumerable_key(Object* object) {
  bool found = computed_element_count(object) != 0 || !object->elements.is_hole();
  for_each_named(object, [&](PropertyKey key, Value, Attributes attributes) {
    found = found || (key.is_string() && (attributes & attribute::enumerable) != 0);
  });
  return found;
}

void add_inherited_keys(Vm& vm, Handle<Object> object, Handle<Object> holder, LocalList& keys) {
  const LocalList candidates = own_keys(vm, holder, KeyFilter::EnumerableStrings);
  for (size_t i = 0; i < candidates.size(); ++i) {
    vm.allow_interrupt();
    Local nearer(vm, object);
    while (*nearer != *holder && *nearer != nullptr && !find_own(vm, nearer, candidates.key(i)))
      nearer = nearer->prototype();
    if (*nearer == *holder) keys.push_back(candidates[i]);
  }
}

}  // namespace

LocalList own_keys(Vm& vm, Handle<Object> object, KeyFilter filter) {
  const bool only_enumerable = filter == KeyFilter::EnumerableStrings;
  if (!only_enumerable) materialize_function(vm, object);
  LocalList keys(vm);
  if (filter != KeyFilter::Symbols) {
    add_string_keys(vm, object, only_enumerable ? attribute::enumerable : attribute::none, keys);
  }
  if (filter == KeyFilter::All || filter == KeyFilter::Symbols) {
    for_each_named(object, [&](PropertyKey key, Value, Attributes) {
      if (key.is_symbol() && !is_private_key(key)) keys.push_back(key);
    });
  }
  return keys;
}

Local<ValueArray> for_in_keys(Vm& vm, Handle<Object> object) {
  Object* inheriting = object->prototype();
  while (inheriting != nullptr && !has_enumerable_key(inheriting))
    inheriting = inheriting->prototype();
  const bool shape_decides = inheriting == nullptr && !object->shape()->is_dictionary &&
                             object->elements.is_hole() && computed_element_count(object) == 0;
  if (ValueArray* const cached = object->shape()->enumerable_keys;
      shape_decides && cached != nullptr) {
    return Local(vm, cached);
  }

  Local holder(vm, inheriting);
  LocalList keys = own_keys(vm, object, KeyFilter::EnumerableStrings);
  for (; *holder != nullptr; holder = holder->prototype())
    add_inherited_keys(vm, object, holder, keys);
  spell_out_indices(vm, keys);
  auto array = new_value_array(vm, keys.span());
  if (shape_decides) object->shape()->enumerable_keys.set(vm, array);
  return array;
}

void copy_data_properties(Vm& vm, Handle<Object> target, Handle<Value> source,
                          std::span<const Value> excluded) {
  if (source->is_nullish()) return;
  const auto from = to_object(vm, source);
  for_each_enumerable(vm, from, KeyFilter::All, [&](Handle<PropertyKey> key) {
    if (std::ranges::any_of(excluded, [&](Value other) { return other.is_identical(key); })) return;
    create_data_property(vm, target, key, get(vm, from, key));
  });
}

void spell_out_indices(Vm& vm, LocalList& keys) {
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys.key(i)->is_index()) keys.values()[i] = to_string(vm, keys[i]);
  }
}

bool is_enumerable(Vm& vm, Handle<Object> object, Handle<PropertyKey> key) {
  const OwnProperty property = find_own(vm, object, key);
  return property && property.has(attribute::enumerable);
}

}  // namespace demovm
