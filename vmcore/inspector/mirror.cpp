// Descriptions follow V8's, since DevTools takes them apart: "Array(3)", "Map(2)", a function's
// text.
#include "inspector/mirror.h"

#include <fmt/format.h>

#include <cmath>

#include "builtins/date_text.h"
#include "builtins/regexp.h"
#include "inspector/location.h"
#include "interpreter/generator.h"
#include "interpreter/interpreter.h"
#include "runtime/atoms.h"
#include "runtime/builtin_objects.h"
#include "runtime/conversions.h"
#include "runtime/describe.h"
#include "runtime/typed_array.h"

namespace demovm {
namespace {

using porthole::Subtype;
using Type = porthole::ValueType;

constexpr uint32_t brief_length = 128;

struct HeldValue final : porthole::Handle {
  HeldValue(Vm& vm, Value value) : root(vm, RootGroup::Inspector, value) {}

  Local<Value> root;
};

Subtype subtype_of(const Object* object) {
  switch (object->kind()) {
    case CellKind::Array:
    case CellKind::Arguments: return Subtype::Array;
    case CellKind::TypedArray: return Subtype::TypedArray;
    case CellKind::ArrayBuffer: return Subtype::ArrayBuffer;
    case CellKind::DataView: return Subtype::DataView;
    case CellKind::ErrorObject: return Subtype::Error;
    case CellKind::Date: return Subtype::Date;
    case CellKind::RegExp: return Subtype::RegExp;
    case CellKind::Map: return Subtype::Map;
    case CellKind::Set: return Subtype::Set;
    case CellKind::WeakMap: return Subtype::WeakMap;
    case CellKind::WeakSet: return Subtype::WeakSet;
    case CellKind::WeakRef: return Subtype::WeakRef;
    case CellKind::Promise: return Subtype::Promise;
    case CellKind::MapIterator:
    case CellKind::SetIterator: return Subtype::Iterator;
    case CellKind::Generator: return Subtype::Generator;
    default: return Subtype::None;
  }
}

/// What is shown in parentheses after the class's name.
std::optional<size_t> size_of(Vm& vm, Object* object) {
  if (object->is<DataView>()) return object->as<DataView>()->length;
  if (object->is<ArrayBuffer>()) return object->as<ArrayBuffer>()->byte_length;
  return item_count(vm, object);
}

/// A snapshot calls prototypes and namespaces "Object". The Console is more telling.
std::string shown_class(Vm& vm, Object* object) {
  std::string name = class_name(vm, object->shape());
  if (name != "Object") return name;
  if (object->is<Array>()) return "Array";
  const std::string tag = peek_text(object, vm.symbols.to_string_tag);
  return tag.empty() ? name : tag;
}

/// The stack, which was written when the error was made, under a first line that is true now.
std::string describe_error(Vm& vm, Object* error, const std::string& class_name) {
  const std::string stack = peek_text(error, vm.names.stack);
  const std::string message = peek_text(error, vm.names.message);
  std::string name = peek_text(error, vm.names.name);
  if (name.empty() || name == "Error") name = class_name;
  const size_t frames = stack.find("\n    at ", stack.find(message) == std::string::npos
                                                    ? 0
                                                    : stack.find(message) + message.size());
  return name + (message.empty() ? "" : ": ") + message +
         stack.substr(std::min(frames, stack.size()));
}

std::string describe_function(Vm& vm, Object* function, bool brief) {
  if (!function->is<Function>()) {
    return fmt::format("function {}() {{ [native code] }}",
                       function->is<BoundFunction>() ? "" : function_name(vm, function));
  }
  const Bytecode& bytecode = *function->as<Function>()->code->bytecode;
  const std::u16string_view source = bytecode.script->source.text(bytecode.range);
  return porthole::to_wtf8(brief ? source.substr(0, brief_length) : source);
}

}  // namespace

bool is_visible(Vm& vm, Value value) {
  if (!value.is_cell()) return !value.is_hole();
  if (value.is_symbol()) return !value.as<Symbol>()->is_private;
  if (value.is<Generator>()) return !value.as<Generator>()->is_async();
  return value.is_string() ||
         (value.is_object() && !value.is_identical(vm.interpreter().global_lexicals()));
}

std::string to_wtf8(const String* string, uint32_t max_units) {
  const std::u16string units = string->to_utf16(max_units);
  return porthole::to_wtf8(std::u16string_view(units));
}

porthole::Value Mirror::reflect(Value value, bool brief) const {
  if (value.is_hole() || value.is_undefined()) return {};
  if (value.is_null()) return porthole::Value::null();
  if (value.is_boolean()) return porthole::Value::of_boolean(value.is_true());
  if (value.is_number()) {
    return {.type = Type::Number,
            .number = value.as_number(),
            .text = number_to_text(value.as_number())};
  }
  if (value.is_string()) {
    return porthole::Value::of_string(
        to_wtf8(value.as<String>(), brief ? brief_length : String::max_length));
  }
  porthole::Value shown =
      value.is_symbol()
          ? porthole::Value{.type = Type::Symbol, .text = describe_symbol(value.as<Symbol>())}
          : reflect_object(value.as<Object>(), brief);
  shown.handle = std::make_shared<HeldValue>(vm_, value);
  return shown;
}

porthole::Value Mirror::reflect_object(Object* object, bool brief) const {
  porthole::Value shown{
      .type = Type::Object, .subtype = subtype_of(object), .class_name = shown_class(vm_, object)};
  const Value view = view_marker_->is_hole() ? Value() : peek_property(object, view_marker_);

  if (view.is_int32()) {
    shown.subtype = Subtype::Entry;
    shown.text = describe_view(object, static_cast<View>(view.as_int32()));
  } else if (Value(object).is_callable()) {
    shown.type = Type::Function;
    shown.text = describe_function(vm_, object, brief);
    if (object->is<Function>())
      shown.definition = definition_of(*object->as<Function>()->code->bytecode);
  } else if (const auto size = size_of(vm_, object)) {
    shown.number = static_cast<double>(*size);
    shown.text = fmt::format("{}({})", shown.class_name, *size);
  } else if (object->is<ErrorObject>()) {
    shown.text = describe_error(vm_, object, shown.class_name);
  } else if (const auto* date = object->try_as<Date>()) {
    shown.text = std::isnan(date->time) ? "Invalid Date" : format_local_date(date->time);
  } else if (const auto* regexp = object->try_as<RegExp>()) {
    shown.text = regexp_literal_text(regexp);
  } else {
    shown.text = shown.class_name;
  }
  return shown;
}

std::string Mirror::describe_view(Object* object, View view) const {
  if (view == View::Scope) return "Closure";
  std::string text;
  for_each_named(object, [&](PropertyKey key, Value value, Attributes) {
    if (is_private_key(key)) return;
    if (!text.empty()) text += " => ";
    // A class's name, not a description, which could lead back to this entry.
    text += value.is_object() ? class_name(vm_, value.as<Object>()->shape()) : describe(value);
  });
  return view == View::MapEntry ? '{' + text + '}' : text;
}

Local<Object> Mirror::new_view(View view) {
  if (view_marker_->is_hole()) view_marker_ = PropertyKey(new_private_symbol(vm_, undefined_value));
  const auto object = new_object(vm_, Value::null(), 3);
  put_own(vm_, object, view_marker_, Value::int32(static_cast<int32_t>(view)));
  return object;
}

Handle<Value> Mirror::held(const porthole::Value& value) {
  return static_cast<const HeldValue&>(*value.handle).root;
}

Local<Value> Mirror::resolve(const porthole::Value& value) const {
  if (value.handle) return Local<Value>(vm_, held(value));
  switch (value.type) {
    case Type::Null: return Local<Value>(vm_, Value::null());
    case Type::Boolean: return Local<Value>(vm_, Value::boolean(value.number != 0));
    case Type::Number: return Local<Value>(vm_, Value::number(value.number));
    case Type::String: return new_string(vm_, std::u16string_view(porthole::to_utf16(value.text)));
    case Type::BigInt: throw std::runtime_error("demovm has no BigInt");
    default: return Local<Value>(vm_, undefined_value);
  }
}

}  // namespace demovm
