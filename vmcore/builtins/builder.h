// What a file of built-ins needs: the runtime, and a way to define its functions.
//
//   Value map_has(Vm& vm, const CallArgs& args) {
//     const auto map = this_as<Map>(vm, args);
//     return Value::boolean(collection_find(vm, map, args[0]) != nullptr);
//   }
//
//   void install_map(Vm& vm) {
//     define_constructor(vm, {"Map", 0, construct_map, Purity::Pure}, vm.intrinsics.map_prototype);
//     Builder(vm, vm.intrinsics.map_prototype).pure("has", 1, map_has).tag("Map");
//   }
#pragma once

#include "runtime/atoms.h"
#include "runtime/conversions.h"
#include "runtime/describe.h"
#include "runtime/iteration.h"
#include "runtime/operators.h"
#include "runtime/properties.h"
#include "runtime/vm.h"

namespace demovm {

// A name, or one of vm.symbols.
class BuiltinKey {
 public:
  BuiltinKey(const char* name) : name_(name) {}
  BuiltinKey(const std::string& name) : name_(name) {}
  BuiltinKey(const Root<PropertyKey>& key) : key_(&key) {}

  Local<PropertyKey> resolve(Vm& vm) const;

 private:
  std::string_view name_;
  const Root<PropertyKey>* key_ = nullptr;
};

// Adds properties to one object, with the attributes that the specification gives built-ins.
class Builder {
 public:
  Builder(Vm& vm, Handle<Object> target) : vm_(vm), target_(vm, target) {}

  // Methods; see Purity.
  Builder& pure(BuiltinKey key, uint32_t length, NativeEntry entry);
  Builder& impure(BuiltinKey key, uint32_t length, NativeEntry entry);
  Builder& forwarding(BuiltinKey key, uint32_t length, Forwarding how);
  // The getter must be pure. The setter is taken not to be.
  Builder& getter(BuiltinKey key, NativeEntry get, NativeEntry set = nullptr);
  Builder& value(BuiltinKey key, Handle<Value> value, Attributes attributes = attribute::hidden);
  Builder& constant(BuiltinKey key, Handle<Value> value);
  // The function that `existing` names, under a second key.
  Builder& alias(BuiltinKey key, BuiltinKey existing);
  // Keeps the function that `existing` names as an intrinsic.
  Builder& keep(BuiltinKey existing, Root<Object>& intrinsic);
  // Symbol.toStringTag.
  Builder& tag(std::string_view text);
  // A Symbol.species getter that returns `this`.
  Builder& species();

  Handle<Object> target() const { return target_; }

 private:
  Builder& method(BuiltinKey key, NativeInfo info);

  Vm& vm_;
  Local<Object> target_;
};

// A constructor linked both ways with its prototype.
Local<Object> new_constructor(Vm& vm, NativeInfo info, Handle<Object> prototype);
// The same, as a global.
Local<Object> define_constructor(Vm& vm, NativeInfo info, Handle<Object> prototype);
// A global plain object with a toStringTag, such as Math.
Local<Object> define_namespace(Vm& vm, const char* name);

Value return_this(Vm& vm, const CallArgs& args);

// Checks of a call. Each throws a TypeError.

[[noreturn]] void throw_incompatible_receiver(Vm& vm, const CallArgs& args);

template <typename T>
Handle<T> this_as(Vm& vm, const CallArgs& args) {
  if (!args.this_value->is<T>()) throw_incompatible_receiver(vm, args);
  return args.this_value.as<T>();
}

// `this` or what it wraps, which must pass `is_type`, such as &Value::is_number.
Local<Value> this_primitive(Vm& vm, const CallArgs& args, bool (Value::*is_type)() const);
void require_new(Vm& vm, const CallArgs& args);
Handle<Object> require_callable(Vm& vm, Handle<Value> value);
Handle<Object> require_constructor(Vm& vm, Handle<Value> value);
Handle<Object> require_object(Vm& vm, Handle<Value> value);

}  // namespace demovm
