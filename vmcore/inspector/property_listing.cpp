// Lists elements, named and private properties, and then the state that V8 shows in [[brackets]].
#include "inspector/property_listing.h"

#include "interpreter/generator.h"
#include "runtime/atoms.h"
#include "runtime/collections.h"
#include "runtime/promise.h"
#include "runtime/properties.h"
#include "runtime/typed_array.h"

namespace demovm {
namespace {

using porthole::Property;
using porthole::PropertyKind;

bool has_entries(const Object* object) {
  return object->is<KeyedCollection>() || object->is<CollectionIterator>();
}

/// Calls visit(key, value), until it returns false, for what a collection holds or its iterator has
/// yet to yield. The key is the hole unless they are pairs. `visit` must not allocate in the heap.
void for_each_entry(const Object* object, const auto& visit) {
  const bool is_set = object->is<Set>() || object->is<WeakSet>() || object->is<SetIterator>();
  IterationKind yields = is_set ? IterationKind::Keys : IterationKind::Entries;
  if (object->is<CollectionIterator>()) yields = object->as<CollectionIterator>()->yields;
  for (const HashTable::Entry& entry : remaining_entries(object)) {
    if (entry.key.is_hole()) continue;
    const Value key = yields == IterationKind::Entries ? Value(entry.key) : Value();
    if (!visit(key, is_set || yields == IterationKind::Keys ? entry.key : entry.value)) return;
  }
}

/// The engine keeps its own slots and variables under names that no script could write.
bool is_spelled_by_script(const String* name) {
  if (name == nullptr || name->length == 0) return false;
  const char16_t first = name->to_utf16(1).front();
  return first == '$' || first == '_' || first > 0x7F || std::isalpha(first) != 0;
}

class Lister {
 public:
  Lister(Vm& vm, Mirror& mirror, Handle<Object> object, const porthole::PropertyQuery& query,
         const porthole::PropertyVisitor& visit)
      : vm_(vm), mirror_(mirror), object_(object), query_(query), visit_(visit) {}

  void list() {
    const LocalList keys = list_packed_elements() ? named_keys() : own_keys(vm_, object_);
    for (size_t i = 0; wants_more_ && i < keys.size(); ++i) list_own(keys.key(i));
    list_private();
    if (query_.internal) list_internal();
  }

 private:
  porthole::Value reflect(Value value) const { return mirror_.reflect(value, query_.brief); }

  void add(Property property) { wants_more_ = wants_more_ && visit_(std::move(property)); }

  void add_internal(const char* name, porthole::Value value) {
    add({name, std::move(value), PropertyKind::Internal});
  }

  /// Reads them in place, so that a preview of a huge array makes no list of its keys. Returns
  /// false if the object keeps its elements in some other way.
  bool list_packed_elements() {
    const auto* const typed = object_->try_as<TypedArray>();
    const std::span<const Value> dense = object_->dense_elements();
    if (typed == nullptr && (dense.empty() || !object_->is<Array>())) return false;
    const uint32_t length = typed != nullptr ? typed->length : dense.size();
    for (uint32_t i = 0; query_.indexed && wants_more_ && i < length; ++i) {
      const Value element = typed != nullptr ? typed->at(i) : dense[i];
      if (!element.is_hole()) add({std::to_string(i), reflect(element), PropertyKind::Indexed});
    }
    return true;
  }

  LocalList named_keys() const {
    LocalList keys(vm_);
    for_each_named(object_, [&](PropertyKey key, Value, Attributes) {
      if (!is_private_key(key)) keys.push_back(key);
    });
    if (object_->is<Array>()) keys.push_back(vm_.names.length);
    return keys;
  }

  void list_own(Handle<PropertyKey> key) {
    if (key->is_index() && !query_.indexed) return;
    const auto descriptor = get_own_property(vm_, object_, key);
    if (!descriptor) return;
    Property property{.name = key->is_string() ? to_wtf8(key->as<String>()) : describe_key(key),
                      .value = reflect(descriptor->value),
                      .kind = key->is_index() ? PropertyKind::Indexed : PropertyKind::Named,
                      .writable = descriptor->has(attribute::writable),
                      .enumerable = descriptor->has(attribute::enumerable),
                      .configurable = descriptor->has(attribute::configurable)};
    if (descriptor->is_accessor()) {
      property.getter = reflect(descriptor->getter);
      property.setter = reflect(descriptor->setter);
    }
    if (key->is_symbol()) property.symbol = reflect(key);
    add(std::move(property));
  }

  void list_private() {
    for_each_named(object_, [&](PropertyKey key, Value value, Attributes attributes) {
      if (!is_private_key(key) || (attributes & attribute::accessor) != 0) return;
      std::string name = describe_key(key);
      if (name.starts_with('#')) add({std::move(name), reflect(value), PropertyKind::Private});
    });
  }

  void list_internal() {
    using porthole::Value;
    if (const auto* promise = object_->try_as<Promise>()) {
      constexpr std::array states = {"pending", "fulfilled", "rejected"};
      add_internal("[[PromiseState]]",
                   Value::of_string(states[static_cast<size_t>(promise->state)]));
      add_internal("[[PromiseResult]]", reflect(promise->result));
    } else if (const auto* generator = object_->try_as<Generator>()) {
      constexpr std::array states = {"suspended", "suspended", "running", "closed"};
      add_internal("[[GeneratorState]]",
                   Value::of_string(states[static_cast<size_t>(generator->state)]));
    } else if (const auto* wrapper = object_->try_as<PrimitiveWrapper>()) {
      add_internal("[[PrimitiveValue]]", reflect(wrapper->value));
    } else if (const auto* reference = object_->try_as<WeakRef>()) {
      add_internal("[[WeakRefTarget]]", reflect(reference->target));
    } else if (!query_.brief) {
      list_made_for_viewing();
    }
  }

  /// These allocate, so a preview goes without them.
  void list_made_for_viewing() {
    if (has_entries(object_)) {
      add_internal("[[Entries]]", reflect(entries()));
    } else if (object_->is<Function>()) {
      add_internal("[[Scopes]]", reflect(scopes()));
    } else if (object_->is<BoundFunction>()) {
      const auto bound = object_.as<BoundFunction>();
      add_internal("[[TargetFunction]]", reflect(bound->target));
      add_internal("[[BoundThis]]", reflect(bound->bound_this));
      LocalList arguments(vm_);
      for (const Value value : bound->bound_arguments->values()) arguments.push_back(value);
      add_internal("[[BoundArgs]]", reflect(new_array_from(vm_, arguments.span())));
    }
  }

  /// With no prototype to clutter the view.
  Local<Array> new_bare_array() {
    const auto array = new_array(vm_);
    set_prototype(vm_, array, Value::null());
    return array;
  }

  Local<Array> entries() {
    LocalList pairs(vm_);  // A collection may empty a weak table while the views are made.
    for_each_entry(object_, [&](Value key, Value value) {
      pairs.push_back(key);
      pairs.push_back(value);
      return true;
    });
    const auto list = new_bare_array();
    for (size_t i = 0; i < pairs.size(); i += 2) {
      const bool is_pair = !pairs[i]->is_hole();
      const auto view = mirror_.new_view(is_pair ? Mirror::View::MapEntry : Mirror::View::SetEntry);
      if (is_pair) put_own(vm_, view, "key", pairs[i]);
      put_own(vm_, view, vm_.names.value, pairs[i + 1]);
      array_push(vm_, list, view);
    }
    return list;
  }

  /// Copies of the variables that a closure keeps alive, innermost first.
  Local<Array> scopes() {
    const auto list = new_bare_array();
    Local<Context> context(vm_, object_->as<Function>()->context);
    for (; context.get() != nullptr; context = context->parent.get()) {
      const auto view = mirror_.new_view(Mirror::View::Scope);
      for (uint32_t i = 0; i < context->length(); ++i) {
        const Local<PropertyKey> name(vm_, PropertyKey(context->names->at(i)));
        const Local<Value> value(vm_, context->at(i));
        if (is_spelled_by_script(name->try_as<String>()) && is_visible(vm_, value)) {
          put_own(vm_, view, name, value);
        }
      }
      array_push(vm_, list, view);
    }
    return list;
  }

  Vm& vm_;
  Mirror& mirror_;
  Handle<Object> object_;
  const porthole::PropertyQuery& query_;
  const porthole::PropertyVisitor& visit_;
  bool wants_more_ = true;
};

}  // namespace

void list_properties(Vm& vm, Mirror& mirror, Handle<Object> object,
                     const porthole::PropertyQuery& query, const porthole::PropertyVisitor& visit) {
  Lister(vm, mirror, object, query, visit).list();
}

void list_entries(const Mirror& mirror, Object* object, const porthole::EntryVisitor& visit) {
  if (!has_entries(object)) return;
  for_each_entry(object, [&](Value key, Value value) {
    const auto shown_key = key.is_hole() ? std::nullopt : std::optional(mirror.reflect(key, true));
    return visit(shown_key, mirror.reflect(value, true));
  });
}

}  // namespace demovm
