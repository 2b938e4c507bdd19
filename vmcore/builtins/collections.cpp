// Map, Set, WeakMap, WeakSet and WeakRef.
#include "runtime/collections.h"

#include "builtins/builtins.h"
#include "builtins/object.h"

namespace demovm {
namespace {

template <typename T>
constexpr bool has_values = std::same_as<T, Map> || std::same_as<T, WeakMap>;
template <typename T>
constexpr bool is_weak = std::same_as<T, WeakMap> || std::same_as<T, WeakSet>;

template <typename T, Root<Object> Intrinsics::* prototype>
Value construct_collection(Vm& vm, const CallArgs& args) {
  require_new(vm, args);
  const auto collection = new_instance<T>(vm, args, vm.intrinsics.*prototype);
  init_collection(vm, collection);
  if (args[0]->is_nullish()) return collection;

  const auto adder = get(vm, collection, has_values<T> ? "set" : "add");
  require_callable(vm, adder);
  const auto add = [&](const auto&... item) { call(vm, adder, collection, item...); };
  if constexpr (has_values<T>) {
    iterate_entries(vm, args[0], add);
  } else {
    iterate(vm, get_iterator(vm, args[0]), add);
  }
  return collection;
}

template <typename T>
Value insert(Vm& vm, const CallArgs& args) {
  const auto collection = this_as<T>(vm, args);
  if (is_weak<T> && !args[0]->is_object()) {
    throw_type_error(vm, "Invalid value used as a weak key: " + describe(args[0]));
  }
  collection_set(vm, collection, args[0], has_values<T> ? args[1] : undefined_value);
  return collection;
}

template <typename T>
Value look_up(Vm& vm, const CallArgs& args) {
  const auto* const entry = collection_find(vm, this_as<T>(vm, args), args[0]);
  return entry != nullptr ? Value(entry->value) : Value::undefined();
}

template <typename T>
Value has(Vm& vm, const CallArgs& args) {
  return Value::boolean(collection_find(vm, this_as<T>(vm, args), args[0]) != nullptr);
}

template <typename T>
Value remove(Vm& vm, const CallArgs& args) {
  return Value::boolean(collection_remove(vm, this_as<T>(vm, args), args[0]));
}

template <typename T>
Value clear(Vm& vm, const CallArgs& args) {
  collection_clear(vm, this_as<T>(vm, args));
  return Value::undefined();
}

template <typename T>
Value size(Vm& vm, const CallArgs& args) {
  return Value::number(this_as<T>(vm, args)->table->count);
}

template <typename T, IterationKind yields>
Value new_iterator(Vm& vm, const CallArgs& args) {
  return new_collection_iterator(vm, this_as<T>(vm, args), yields);
}

template <typename T>
Value for_each(Vm& vm, const CallArgs& args) {
  const auto collection = this_as<T>(vm, args);
  const auto callback = require_callable(vm, args[0]);
  const auto iterator = new_collection_iterator(vm, collection, IterationKind::Entries);
  while (const auto* const entry = next_entry(vm, iterator)) {
    const Local key(vm, entry->key.get());
    call(vm, callback, args[1], has_values<T> ? Local(vm, entry->value.get()) : key, key,
         collection);
  }
  return Value::undefined();
}

template <typename T, Root<Object> Intrinsics::* prototype>
void define_collection(Vm& vm, const char* name) {
  const auto constructor = define_constructor(
      vm, {name, 0, construct_collection<T, prototype>, Purity::Pure}, vm.intrinsics.*prototype);
  Builder methods(vm, vm.intrinsics.*prototype);
  if constexpr (has_values<T>) {
    methods.pure("get", 1, look_up<T>).pure("set", 2, insert<T>);
  } else {
    methods.pure("add", 1, insert<T>);
  }
  methods.pure("has", 1, has<T>).pure("delete", 1, remove<T>).tag(name);

  if constexpr (!is_weak<T>) {
    Builder(vm, constructor).species();
    methods.pure("clear", 0, clear<T>)
        .getter("size", size<T>)
        .pure("forEach", 1, for_each<T>)
        .pure("entries", 0, new_iterator<T, IterationKind::Entries>)
        .pure("values", 0, new_iterator<T, IterationKind::Values>);
    if constexpr (has_values<T>) {
      methods.pure("keys", 0, new_iterator<T, IterationKind::Keys>)
          .alias(vm.symbols.iterator, "entries");
    } else {
      methods.alias("keys", "values").alias(vm.symbols.iterator, "values");
    }
  }
}

// A target that script has seen stays alive until the current job ends.
Value keep_target(Vm& vm, WeakRef* reference) {
  if (reference->target.is_hole()) return Value::undefined();
  if (reference->kept_in_job != vm.job_number) {
    reference->kept_in_job = vm.job_number;
    vm.kept_for_job.push_back(reference->target);
  }
  return reference->target;
}

Value construct_weak_ref(Vm& vm, const CallArgs& args) {
  require_new(vm, args);
  const auto target = require_object(vm, args[0]);
  const auto reference = new_instance<WeakRef>(vm, args, vm.intrinsics.weak_ref_prototype);
  reference->target.init(target);
  keep_target(vm, reference);
  return reference;
}

Value deref(Vm& vm, const CallArgs& args) { return keep_target(vm, this_as<WeakRef>(vm, args)); }

}  // namespace

void install_collections(Vm& vm) {
  define_collection<Map, &Intrinsics::map_prototype>(vm, "Map");
  define_collection<Set, &Intrinsics::set_prototype>(vm, "Set");
  define_collection<WeakMap, &Intrinsics::weak_map_prototype>(vm, "WeakMap");
  define_collection<WeakSet, &Intrinsics::weak_set_prototype>(vm, "WeakSet");

  define_constructor(vm, {"WeakRef", 1, construct_weak_ref, Purity::Pure},
                     vm.intrinsics.weak_ref_prototype);
  Builder(vm, vm.intrinsics.weak_ref_prototype).pure("deref", 0, deref).tag("WeakRef");
}

}  // namespace demovm
