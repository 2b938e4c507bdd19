#include "runtime/describe.h"

#include "interpreter/code.h"
#include "runtime/builtin_objects.h"
#include "runtime/conversions.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

constexpr uint32_t max_quoted_length = 80;

// The value, or the Accessor, or the hole.
Value peek_own(Object* object, PropertyKey key) {
  if (object->shape()->is_dictionary) {
    const auto* const entry = object->overflow.as<HashTable>()->find(key, key_hash(key));
    return entry != nullptr ? Value(entry->value) : Value();
  }
  const PropertyInfo property = ShapeLookupCache::search(object->shape(), key);
  return property ? object->slot(property.slot) : Value();
}

// The name that a function was made with.
std::string declared_name(Object* function) {
  if (const auto* const native = function->try_as<NativeFunction>()) return native->info->name;
  return function->is<Function>() ? function->as<Function>()->code->name()->to_utf8() : "";
}

}  // namespace

std::string describe(Value value) {
  if (value.is_number()) return number_to_text(value.as_number());
  if (value.is_boolean()) return value.is_true() ? "true" : "false";
  if (!value.is_cell()) return value.is_null() ? "null" : "undefined";
  if (value.is_symbol()) return describe_symbol(value.as<Symbol>());
  if (const auto* const string = value.try_as<String>()) {
    const std::string start = TextView(string->to_utf16(max_quoted_length)).to_utf8();
    return '"' + start + (string->length > max_quoted_length ? "...\"" : "\"");
  }
  auto* const object = value.try_as<Object>();
  if (object == nullptr) return kind_name(value.as_cell()->kind());
  if (value.is_callable()) return "function " + declared_name(object) + "()";
  Object* const constructor = object->shape()->constructor;
  const std::string name = constructor != nullptr ? declared_name(constructor) : "";
  return "#<" + (name.empty() ? kind_name(object->kind()) : name) + ">";
}

Value peek_property(Object* object, PropertyKey key) {
  for (; object != nullptr; object = object->prototype()) {
    const Value value = peek_own(object, key);
    if (!value.is_hole()) return value.is<Accessor>() ? Value() : value;
  }
  return {};
}

std::string peek_text(Object* object, PropertyKey key) {
  const auto* const text = peek_property(object, key).try_as<String>();
  return text != nullptr ? text->to_utf8() : "";
}

std::optional<size_t> item_count(Vm& vm, Object* object) {
  if (object->is<Array>()) return object->as<Array>()->length;
  if (object->is<TypedArray>()) return object->as<TypedArray>()->length;
  if (object->is<Map>() || object->is<Set>()) return object->as<KeyedCollection>()->table->count;
  if (!object->is<Arguments>()) return std::nullopt;
  const Value length = peek_property(object, vm.names.length);
  return length.is_int32() ? std::max(length.as_int32(), 0) : 0;
}

std::string function_name(Vm& vm, Object* function) {
  const auto* const name = peek_own(function, vm.names.name).try_as<String>();
  return name != nullptr ? name->to_utf8() : declared_name(function);
}

Object* constructor_of(Vm& vm, const Shape* shape) {
  if (shape->was_constructed()) return shape->constructor;
  const Value constructor = peek_property(shape->prototype, vm.names.constructor);
  return constructor.is_callable() ? constructor.as<Object>() : nullptr;
}

std::string class_name(Vm& vm, const Shape* shape) {
  if (shape->is_mere_prototype()) return "Object";
  if (shape->object_kind == CellKind::Arguments) return "Arguments";
  Object* const constructor = constructor_of(vm, shape);
  std::string name = constructor != nullptr ? function_name(vm, constructor) : "";
  if (name.empty() && shape->was_constructed()) name = shape->constructor_name->to_utf8();
  if (!name.empty() && name != "Object") return name;
  const auto* const tag =
      peek_property(shape->prototype, vm.symbols.to_string_tag).try_as<String>();
  return tag != nullptr ? tag->to_utf8() : "Object";
}

}  // namespace demovm
