#include "runtime/own_property.h"

#include "runtime/atoms.h"
#include "runtime/conversions.h"
#include "runtime/elements.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

bool is_lazy_key(Vm& vm, const Object* object, PropertyKey key) {
  return object->shape()->is_lazy &&
         (key.is_identical(vm.names.length) || key.is_identical(vm.names.name) ||
          key.is_identical(vm.names.prototype));
}

bool spells_number(TextView text) {
  if (text.empty()) return false;
  const char16_t first = text[0];
  if (first != '-' && first != 'I' && first != 'N' && (first < '0' || first > '9')) return false;
  return text == TextView("-0") || text == TextView(number_to_text(text_to_number(text)));
}

OwnProperty find_element(Vm& vm, Handle<Object> object, PropertyKey key) {
  const uint32_t index = key.as_index();
  if (const auto* const array = object->try_as<TypedArray>()) {
    return index < array->length ? OwnProperty{array->at(index), attribute::all} : OwnProperty{};
  }
  if (const auto* const wrapper = object->try_as<PrimitiveWrapper>()) {
    const auto* const string = wrapper->value.try_as<String>();
    if (string != nullptr && index < string->length) {
      return {single_unit_string(vm, string->at(index)), attribute::enumerable};
    }
  }
  if (const auto dense = object->dense_elements(); index < dense.size()) {
    return {dense[index], attribute::all, &dense[index]};
  }
  auto* const entry = find_sparse_element(object, key);
  if (entry == nullptr) return {};
  Value* const parameter = mapped_argument(object, key);
  Value* const location = parameter != nullptr ? parameter : &entry->value;
  return {*location, static_cast<Attributes>(entry->attributes), location};
}

}  // namespace

OwnProperty find_own(Vm& vm, Handle<Object> object, Handle<PropertyKey> key) {
  if (key->is_index()) return find_element(vm, object, key);
  if (is_array_length(vm, object, key)) {
    const auto* const array = object->as<Array>();
    return {Value::number(array->length),
            array->has_readonly_length ? attribute::none : attribute::writable};
  }
  if (is_lazy_key(vm, object, key)) materialize_function(vm, object);
  const PropertyInfo info = find_named(vm, object, key);
  if (!info) return {};
  Value& slot = object->slot(info.slot);
  return {slot, info.attributes, &slot};
}

CacheableLookup lookup_for_cache(Vm& vm, Object* object, PropertyKey key) {
  for (Object* holder = object; holder != nullptr; holder = holder->prototype()) {
    if (is_array_length(vm, holder, key) || is_lazy_key(vm, holder, key) ||
        is_typed_array_element(holder, key)) {
      return {};
    }
    Shape* const shape = holder->shape();
    const PropertyInfo property = find_named(vm, holder, key);
    if (holder != object) {
      shape->is_watched = true;
    } else if (shape->is_dictionary) {
      // A dictionary gains properties without changing shape, so only their presence lasts.
      if (!property) return {};
      shape->is_cached = true;
    }
    if (property) return {true, holder, property};
    if (is_private_key(key)) break;
  }
  return {.is_cacheable = true};
}

bool is_array_length(Vm& vm, const Object* object, PropertyKey key) {
  return object->is<Array>() && key.is_identical(vm.names.length);
}

bool is_typed_array_element(const Object* object, PropertyKey key) {
  if (!object->is<TypedArray>()) return false;
  return key.is_index() || (key.is_string() && spells_number(key.as<String>()->view()));
}

void set_typed_array_element(Vm& vm, Handle<TypedArray> array, Handle<PropertyKey> key,
                             Handle<Value> value) {
  const double number = to_number(vm, value);
  vm.check_write(array->buffer);
  if (key->is_index() && key->as_index() < array->length) array->set(key->as_index(), number);
}

Value* mapped_argument(Object* object, PropertyKey key) {
  const auto* const arguments = object->try_as<Arguments>();
  if (arguments == nullptr || arguments->mapped.is_hole() || !key.is_index() ||
      key.as_index() >= arguments->mapped->length()) {
    return nullptr;
  }
  const Value place = arguments->mapped->at(key.as_index());
  return place.is_hole() ? nullptr : &arguments->context->data()[place.as_int32()];
}

void unmap_argument(Object* object, PropertyKey key) {
  if (mapped_argument(object, key) == nullptr) return;
  object->as<Arguments>()->mapped->data()[key.as_index()] = Value();
}

bool refuse(Vm& vm, OnFailure on_failure, std::string_view message, PropertyKey key) {
  if (on_failure == OnFailure::ReturnFalse) return false;
  throw_type_error(vm, std::string(message).replace(message.find("{}"), 2, describe_key(key)));
}

}  // namespace demovm
