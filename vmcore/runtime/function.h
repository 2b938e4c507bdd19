// Functions of script, native and bound, and how C++ calls them.
#pragma once

#include "runtime/object.h"

namespace demovm {

struct Code;

// A closure. Its length, name and prototype are made when they are first wanted.
struct Function : Object {
  static constexpr KindRange kinds{CellKind::Function};

  Field<Code> code;
  Field<Context> context;
  Field<Shape> instance_shape;  // What `new` made last time.

  void visit(auto& v) {
    v.field("code", code);
    v.field("context", context);
    v.field("instance_shape", instance_shape);
  }
};

struct NativeFunction;

// A call of a native function. It points into the register stack, which does not move.
struct CallArgs {
  Handle<NativeFunction> callee;
  Handle<Value> this_value;
  Handle<Value> new_target;  // Undefined unless called by `new`.
  std::span<const Value> values;

  size_t size() const { return values.size(); }
  // Undefined past the last.
  Handle<Value> operator[](size_t index) const {
    return Handle<>::from_root(index < size() ? &values[index] : &undefined_value);
  }
  std::span<const Value> from(size_t index) const {
    return values.subspan(std::min(index, size()));
  }
  bool is_construct() const { return !new_target->is_undefined(); }
};

using NativeEntry = Value (*)(Vm& vm, const CallArgs& args);

// A pure native changes nothing that exists, other than through runtime/properties.h, by calling
// functions, or after Vm::check_write(). Side-effect-free evaluation refuses the others.
enum class Purity : uint8_t { Impure, Pure };

// Natives that only pass a call on. The interpreter does their work: they have no entry, and leave
// no frame.
enum class Forwarding : uint8_t { None, Call, Apply, ReflectApply };

// What all closures of one native function share. It stays put for the life of the Vm.
struct NativeInfo {
  std::string name;
  uint32_t length = 0;
  NativeEntry entry = nullptr;
  Purity purity = Purity::Impure;
  bool is_constructor = false;  // Then it makes its own instance, from args.new_target.
  Forwarding forwarding = Forwarding::None;
  uint32_t profiler_id = 0;
};

struct NativeFunction : Object {
  static constexpr KindRange kinds{CellKind::NativeFunction};

  NativeInfo* info = nullptr;
  Field<> data;  // What a native closure captures.

  void visit(auto& v) { v.field("data", data); }
};

struct BoundFunction : Object {
  static constexpr KindRange kinds{CellKind::BoundFunction};

  Field<Object> target;
  Field<> bound_this;
  Field<ValueArray> bound_arguments;

  void visit(auto& v) {
    v.field("bound_function", target);
    v.field("bound_this", bound_this);
    v.field("bindings", bound_arguments);
  }
};

// A closure is allocate_object<Function>() with such a shape; vm.intrinsics has the common one.
Local<Shape> new_lazy_function_shape(Vm& vm, Handle<Object> prototype,
                                     CellKind kind = CellKind::Function);
// Gives a function whose shape is_lazy its own properties, and leaves any other object alone. A
// class constructor gets no prototype here: its definition adds that with put_own().
void materialize_function(Vm& vm, Handle<Object> function);

Local<NativeFunction> new_native(Vm& vm, NativeInfo info);
// For natives that are made again and again. All with the same entry share the first NativeInfo.
Local<NativeFunction> new_native_closure(Vm& vm, const NativeInfo& info, Handle<Value> data);

bool is_constructor(Value value);
// Sets `name` from a computed key. `prefix` is "", "get " or "set ".
void set_function_name(Vm& vm, Handle<Object> function, Handle<PropertyKey> key,
                       std::string_view prefix = "");
// The `this` of a script constructor, with as many inline slots as its instances have needed.
Object* allocate_instance(Vm& vm, Handle<Object> new_target);
// new_target.prototype, or `fallback` if that is no object or new_target is undefined.
Local<Object> prototype_from_constructor(Vm& vm, Handle<Value> new_target, Handle<Object> fallback);

// The instance that a native constructor makes.
template <typename T>
Local<T> new_instance(Vm& vm, const CallArgs& args, Handle<Object> fallback_prototype) {
  return new_object<T>(vm, prototype_from_constructor(vm, args.new_target, fallback_prototype));
}

// The interpreter defines this. It constructs unless new_target is undefined, and throws a
// TypeError if the callee cannot be so used. It roots all its arguments before it allocates.
Value invoke(Vm& vm, Value callee, Value this_value, Value new_target,
             std::span<const Value> arguments);

Local<Value> call_with_list(Vm& vm, Handle<Value> callee, Handle<Value> this_value,
                            std::span<const Value> arguments);
Local<Object> construct_with_list(Vm& vm, Handle<Value> callee, Handle<Value> new_target,
                                  std::span<const Value> arguments);

template <std::convertible_to<Handle<Value>>... Args>
Local<Value> call(Vm& vm, Handle<Value> callee, Handle<Value> this_value, const Args&... args) {
  const std::array<Value, sizeof...(Args)> values{*Handle<Value>(args)...};
  return call_with_list(vm, callee, this_value, values);
}

template <std::convertible_to<Handle<Value>>... Args>
Local<Object> construct(Vm& vm, Handle<Value> callee, const Args&... args) {
  const std::array<Value, sizeof...(Args)> values{*Handle<Value>(args)...};
  return construct_with_list(vm, callee, callee, values);
}

}  // namespace demovm
