#include "builtins/builder.h"

namespace demovm {
namespace {

std::string method_name(PropertyKey key) {
  if (!key.is_symbol()) return describe_key(key);
  return "[" + key.as<Symbol>()->description->to_utf8() + "]";
}

}  // namespace

Value return_this(Vm&, const CallArgs& args) { return args.this_value; }

Local<PropertyKey> BuiltinKey::resolve(Vm& vm) const {
  return key_ != nullptr ? Local(vm, *key_) : source_key(vm, name_);
}

Builder& Builder::method(BuiltinKey key, NativeInfo info) {
  const auto name = key.resolve(vm_);
  info.name = method_name(name);
  put_own(vm_, target_, name, new_native(vm_, std::move(info)), attribute::hidden);
  return *this;
}

Builder& Builder::pure(BuiltinKey key, uint32_t length, NativeEntry entry) {
  return method(key, {"", length, entry, Purity::Pure});
}

Builder& Builder::impure(BuiltinKey key, uint32_t length, NativeEntry entry) {
  return method(key, {"", length, entry, Purity::Impure});
}

Builder& Builder::forwarding(BuiltinKey key, uint32_t length, Forwarding how) {
  return method(key, {.length = length, .forwarding = how});
}

Builder& Builder::getter(BuiltinKey key, NativeEntry get, NativeEntry set) {
  const std::string name = method_name(key.resolve(vm_));
  PropertyDescriptor descriptor(vm_);
  descriptor.getter = new_native(vm_, {"get " + name, 0, get, Purity::Pure});
  if (set != nullptr) descriptor.setter = new_native(vm_, {"set " + name, 1, set});
  descriptor.set(attribute::configurable, true);
  define_own_property(vm_, target_, key.resolve(vm_), descriptor);
  return *this;
}

Builder& Builder::value(BuiltinKey key, Handle<Value> value, Attributes attributes) {
  put_own(vm_, target_, key.resolve(vm_), value, attributes);
  return *this;
}

Builder& Builder::constant(BuiltinKey key, Handle<Value> value) {
  return this->value(key, value, attribute::none);
}

Builder& Builder::alias(BuiltinKey key, BuiltinKey existing) {
  return value(key, get(vm_, target_, existing.resolve(vm_)));
}

Builder& Builder::keep(BuiltinKey existing, Root<Object>& intrinsic) {
  intrinsic.set(get(vm_, target_, existing.resolve(vm_))->as<Object>());
  return *this;
}

Builder& Builder::tag(std::string_view text) {
  return value(vm_.symbols.to_string_tag, source_atom(vm_, text), attribute::configurable);
}

Builder& Builder::species() { return getter(vm_.symbols.species, return_this); }

Local<Object> new_constructor(Vm& vm, NativeInfo info, Handle<Object> prototype) {
  info.is_constructor = true;
  Local<Object> constructor = new_native(vm, std::move(info));
  put_own(vm, constructor, vm.names.prototype, prototype, attribute::none);
  put_own(vm, prototype, vm.names.constructor, constructor, attribute::hidden);
  return constructor;
}

Local<Object> define_constructor(Vm& vm, NativeInfo info, Handle<Object> prototype) {
  const auto name = source_key(vm, info.name);
  auto constructor = new_constructor(vm, std::move(info), prototype);
  put_own(vm, vm.global, name, constructor, attribute::hidden);
  return constructor;
}

Local<Object> define_namespace(Vm& vm, const char* name) {
  auto object = new_plain_object(vm);
  make_shape_unique(vm, object);
  Builder(vm, object).tag(name);
  put_own(vm, vm.global, name, object, attribute::hidden);
  return object;
}

void throw_incompatible_receiver(Vm& vm, const CallArgs& args) {
  throw_type_error(vm, "Method " + args.callee->info->name + " called on incompatible receiver " +
                           describe(args.this_value));
}

Local<Value> this_primitive(Vm& vm, const CallArgs& args, bool (Value::*is_type)() const) {
  Value value = args.this_value;
  if (const auto* const wrapper = value.try_as<PrimitiveWrapper>()) value = wrapper->value;
  if (!(value.*is_type)()) throw_incompatible_receiver(vm, args);
  return Local(vm, value);
}

void require_new(Vm& vm, const CallArgs& args) {
  if (!args.is_construct())
    throw_type_error(vm, "Constructor " + args.callee->info->name + " requires 'new'");
}

Handle<Object> require_callable(Vm& vm, Handle<Value> value) {
  if (!value->is_callable()) throw_type_error(vm, describe(value) + " is not a function");
  return value.as<Object>();
}

Handle<Object> require_constructor(Vm& vm, Handle<Value> value) {
  if (!is_constructor(value)) throw_type_error(vm, describe(value) + " is not a constructor");
  return value.as<Object>();
}

Handle<Object> require_object(Vm& vm, Handle<Value> value) {
  if (!value->is_object()) throw_type_error(vm, describe(value) + " is not an object");
  return value.as<Object>();
}

}  // namespace demovm
