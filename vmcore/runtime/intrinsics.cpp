// Bootstrapping: what has to exist before the first built-in can be defined.
#include "runtime/intrinsics.h"

#include "runtime/atoms.h"
#include "runtime/builtin_objects.h"
#include "runtime/conversions.h"
#include "runtime/properties.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

Value return_undefined(Vm&, const CallArgs&) { return Value::undefined(); }

Value throw_restricted(Vm& vm, const CallArgs&) {
  throw_type_error(vm, "'caller', 'callee' and 'arguments' may not be accessed here");
}

void create_names(Vm& vm) {
#define X(member, text) vm.names.member.set(source_key(vm, text));
  DEMOVM_NAMES(X)
#undef X
#define X(member, text) \
  vm.symbols.member.set(PropertyKey(*new_symbol(vm, source_atom(vm, "Symbol." text))));
  DEMOVM_SYMBOLS(X)
#undef X

  constexpr int latin1_count = 256;
  vm.intrinsics.single_unit_strings.set(ValueArray::allocate(vm, latin1_count));
  for (int unit = 0; unit < latin1_count; ++unit) {
    const char character = static_cast<char>(unit);
    const auto atom = text_atom(vm, std::string_view(&character, 1));
    vm.intrinsics.single_unit_strings->set(vm, unit, atom);
  }
}

void create_prototypes(Vm& vm) {
  Intrinsics& all = vm.intrinsics;
  const auto keep = [&](Root<Object>& root, Handle<Object> prototype) {
    mark_as_prototype(vm, prototype);
    root.set(prototype);
  };
  keep(all.object_prototype, new_object(vm, Value::null()));

  // Function.prototype is itself a function, and the only one that does not inherit from it.
  all.native_function_shape.set(
      new_lazy_function_shape(vm, all.object_prototype, CellKind::NativeFunction));
  keep(all.function_prototype, new_native(vm, {"", 0, return_undefined, Purity::Pure}));
  all.native_function_shape.set(
      new_lazy_function_shape(vm, all.function_prototype, CellKind::NativeFunction));

  keep(all.array_prototype, new_object<Array>(vm, all.object_prototype));
  keep(all.boolean_prototype, new_wrapper(vm, Value::boolean(false), all.object_prototype));
  keep(all.number_prototype, new_wrapper(vm, Value::int32(0), all.object_prototype));
  keep(all.string_prototype, new_wrapper(vm, vm.names.empty, all.object_prototype));
#define X(member, parent) keep(all.member, new_object(vm, all.parent));
  DEMOVM_PROTOTYPES(X)
#undef X
  for (auto& root : all.typed_array_prototypes)
    keep(root, new_object(vm, all.typed_array_prototype));
}

void create_shapes(Vm& vm) {
  Intrinsics& all = vm.intrinsics;
  all.object_shape.set(empty_shape(vm, all.object_prototype, CellKind::Object, 4));
  all.array_shape.set(empty_shape(vm, all.array_prototype, CellKind::Array, 0));
  all.promise_shape.set(empty_shape(vm, all.promise_prototype, CellKind::Promise, 0));
  all.array_iterator_shape.set(
      empty_shape(vm, all.array_iterator_prototype, CellKind::ArrayIterator, 0));
  all.function_shape.set(new_lazy_function_shape(vm, all.function_prototype));
  all.generator_function_shape.set(new_lazy_function_shape(vm, all.generator_function_prototype));
  all.async_function_shape.set(new_lazy_function_shape(vm, all.async_function_prototype));

  auto result = empty_shape(vm, all.object_prototype, CellKind::Object, 2);
  result = extend_shape(vm, result, vm.names.value, attribute::all);
  all.iterator_result_shape.set(extend_shape(vm, result, vm.names.done, attribute::all));
}

void create_restricted_accessor(Vm& vm) {
  const auto thrower = new_native(vm, {"", 0, throw_restricted, Purity::Pure});
  set_integrity(vm, thrower, Integrity::Frozen);
  auto* const accessor = vm.heap.make<Accessor>();
  accessor->getter.init(thrower);
  accessor->setter.init(thrower);
  vm.intrinsics.restricted_accessor.set(accessor);
}

}  // namespace

void create_intrinsics(Vm& vm) {
  create_names(vm);
  create_prototypes(vm);
  create_shapes(vm);
  create_restricted_accessor(vm);

  vm.global.set(new_object(vm, vm.intrinsics.object_prototype));
  make_shape_unique(vm, vm.global);
}

void visit_intrinsics(Vm& vm, RootVisitor& visitor) {
  const auto visit = [&](const char* name, auto& root) {
    visitor.visit_one(RootGroup::Intrinsics, name, root.storage());
  };
#define X(member, text) visit(nullptr, vm.names.member);
  DEMOVM_NAMES(X)
#undef X
#define X(member, text) visit(#member, vm.symbols.member);
  DEMOVM_SYMBOLS(X)
#undef X
#define X(member, parent) visit(#member, vm.intrinsics.member);
  DEMOVM_PROTOTYPES(X)
#undef X
#define X(type, member) visit(#member, vm.intrinsics.member);
  DEMOVM_INTRINSICS(X)
#undef X
  for (auto& root : vm.intrinsics.typed_array_prototypes) visit(nullptr, root);
  for (auto& root : vm.intrinsics.typed_array_constructors) visit(nullptr, root);
}

}  // namespace demovm
