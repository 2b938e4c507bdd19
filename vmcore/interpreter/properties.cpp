// The general cases of property access. Those by name fill the inline caches.
#include "interpreter/activation.h"

namespace demovm {
namespace {

using Kind = Cache::Kind;

/// What the caches know about `object` at `site`, if that still holds.
const Cache* known_answer(Vm& vm, const Cache& site, const Object* object) {
  const Cache* answer = vm.interpreter().caches.find(site, object->shape());
  if (!answer || answer->kind == Kind::Own || answer->kind == Kind::OwnAccessor) return answer;
  return answer->epoch == vm.prototype_epoch ? answer : nullptr;
}

Cache answer_for(const Object* object, const CacheableLookup& found) {
  Cache answer{object->shape(), std::bit_cast<uint32_t>(found.property.slot)};
  const bool is_accessor = (found.property.attributes & attribute::accessor) != 0;
  if (found.holder == object) {
    answer.kind = is_accessor ? Kind::OwnAccessor : Kind::Own;
  } else {
    answer.kind = is_accessor ? Kind::InheritedAccessor : Kind::Inherited;
    answer.inherited = found.holder ? &found.holder->slot(found.property.slot)
                                    : const_cast<Immediate*>(&undefined_value);
  }
  return answer;
}

bool is_accessor(const Cache& answer) {
  return answer.kind == Kind::OwnAccessor || answer.kind == Kind::InheritedAccessor;
}

Value stored_value(Object* object, const Cache& answer) {
  const bool is_own = answer.kind == Kind::Own || answer.kind == Kind::OwnAccessor;
  return is_own ? object->slot(slot_of(answer)) : *answer.inherited;
}

Object* lookup_start(Vm& vm, Value base) {
  return base.is_object() ? base.as<Object>() : *prototype_of_primitive(vm, base);
}

void get_by_answer(Activation now, const format::GetNamed& op, Object* start, const Cache& answer) {
  const Value stored = stored_value(start, answer);
  if (!is_accessor(answer)) return now.set(op.result, stored);
  const Value getter = stored.as<Accessor>()->getter;
  if (getter.is_undefined()) return now.set(op.result, getter);
  start_call(now.vm, getter, now[op.object], {}, now.frame.registers() + op.result);
}

void get_named(Activation now, format::GetNamed& op) {
  Vm& vm = now.vm;
  const Handle<Value> base = now[op.object];
  if (base->is_nullish()) return now.set(op.result, get(vm, base, now.key(op.name)));
  Object* start = lookup_start(vm, base);
  if (const Cache* answer = known_answer(vm, op.cache, start)) {
    return get_by_answer(now, op, start, *answer);
  }

  const auto name = now.key(op.name);
  start = lookup_start(vm, base);
  const CacheableLookup found = lookup_for_cache(vm, start, name);
  if (!found.is_cacheable) return now.set(op.result, get(vm, base, name));
  const Cache answer = answer_for(start, found);
  vm.interpreter().caches.remember(vm, op.cache, answer);
  get_by_answer(now, op, start, answer);
}

/// Returns false if the answer does not settle the matter.
bool set_by_answer(Activation now, const format::SetNamed& op, const Cache& answer) {
  const auto object = now[op.object].as<Object>();
  if (is_accessor(answer)) {
    const Value setter = stored_value(object, answer).as<Accessor>()->setter;
    if (setter.is_undefined()) return false;
    start_call(now.vm, setter, object, {now[op.value].slot(), 1},
               &now.vm.interpreter().stack.discarded);
    return true;
  }
  const Slot slot = slot_of(answer);
  if (answer.kind == Kind::Added) {
    const Local shape(now.vm, const_cast<Shape*>(answer.new_shape));
    make_room_for(now.vm, object, slot);
    object->set_shape(shape);
  }
  now.vm.heap.write(object->slot(slot), now[op.value]);
  return true;
}

/// Runs `store`, and remembers it if all that it did was to add a property.
template <class Store>
void store_and_remember(Vm& vm, Cache& site, Handle<Object> object, const Store& store) {
  const Local before(vm, object->shape());
  store();
  const Shape* after = object->shape();
  if (after->is_dictionary || after->parent.get() != *before) return;
  Cache answer{before, std::bit_cast<uint32_t>(after->property.slot), Kind::Added};
  answer.new_shape = after;
  vm.interpreter().caches.remember(vm, site, answer);
}

bool set_if_known(Activation now, const format::SetNamed& op) {
  const Cache* answer = known_answer(now.vm, op.cache, now[op.object].as<Object>());
  return answer && set_by_answer(now, op, *answer);
}

/// The index that a number stands for. Any other key gives one that is beyond all storage.
uint32_t index_in(Value key) {
  if (key.is_double()) key = Value::number(key.as_double());
  return key.is_int32() ? key.as_int32() : UINT32_MAX;
}

/// Where an own data property with the needed attributes is, if the key needs no conversion.
Value* own_data(Vm& vm, Value base, Value key, Attributes needed) {
  auto* const object = base.try_as<Object>();
  if (!object) return nullptr;
  if (key.is_number()) {
    const std::span<Value> dense = object->dense_elements();
    const uint32_t index = index_in(key);
    return index < dense.size() && !dense[index].is_hole() ? &dense[index] : nullptr;
  }
  if (!key.is_symbol() && !(key.is_string() && key.as<String>()->is_atom)) return nullptr;
  const PropertyInfo found = find_named(vm, object, PropertyKey(key));
  const bool suits = found && (found.attributes & (needed | attribute::accessor)) == needed;
  return suits ? &object->slot(found.slot) : nullptr;
}

PropertyInfo find_private(Activation now, Handle<Value> base, Handle<Value> name) {
  auto* const object = base->try_as<Object>();
  const PropertyInfo found =
      object ? find_named(now.vm, object, PropertyKey(*name)) : PropertyInfo{};
  if (found) return found;
  throw_type_error(now.vm, "Cannot use private member " + describe_key(PropertyKey(*name)) +
                               " of an object whose class did not declare it");
}

void check_super_base(Vm& vm, Value base) {
  if (!base.is_object()) throw_type_error(vm, "Cannot use properties of null through 'super'");
}

}  // namespace

void perform(Activation now, op::GetNamed& op) { get_named(now, op); }

void perform(Activation now, op::GetLength& op) {
  const auto* array = now[op.object]->try_as<Array>();
  array ? now.set(op.result, Value::number(array->length)) : get_named(now, op);
}

void perform(Activation now, op::SetNamed& op) {
  Vm& vm = now.vm;
  const Handle<Value> base = now[op.object];
  if (base->is_object() && set_if_known(now, op)) return;
  const auto name = now.key(op.name);
  const auto store = [&] { set(vm, base, name, now[op.value], now.on_failure()); };
  if (!base->is_object()) return store();

  const auto object = base.as<Object>();
  const CacheableLookup found = lookup_for_cache(vm, object, name);
  const Attributes attributes = found.holder ? found.property.attributes : attribute::all;
  if (!found.is_cacheable || (attributes & (attribute::writable | attribute::accessor)) == 0) {
    return store();
  }
  const Cache answer = answer_for(object, found);
  if (answer.kind == Kind::Inherited) return store_and_remember(vm, op.cache, object, store);
  vm.interpreter().caches.remember(vm, op.cache, answer);
  if (!set_by_answer(now, op, answer)) store();
}

void perform(Activation now, op::DefineNamed& op) {
  if (set_if_known(now, op)) return;
  const auto object = now[op.object].as<Object>();
  store_and_remember(now.vm, op.cache, object, [&] {
    create_data_property(now.vm, object, now.key(op.name), now[op.value]);
  });
}

void perform(Activation now, op::GetKeyed& op) {
  const Value base = now[op.object];
  const Value key = now[op.key];
  if (const Value* place = own_data(now.vm, base, key, attribute::none)) {
    return now.set(op.result, *place);
  }
  const uint32_t index = index_in(key);
  if (const auto* array = base.try_as<TypedArray>(); array && index < array->length) {
    return now.set(op.result, array->at(index));
  }
  if (const auto* text = base.try_as<String>(); text && index < text->length && text->is_flat()) {
    return now.set(op.result, single_unit_string(now.vm, text->at(index)));
  }
  now.set(op.result, get_computed(now.vm, now[op.object], now[op.key]));
}

void perform(Activation now, op::SetKeyed& op) {
  const Value base = now[op.object];
  const Value value = now[op.value];
  if (Value* place = own_data(now.vm, base, now[op.key], attribute::writable)) {
    return now.vm.heap.write(*place, value);
  }
  const uint32_t index = index_in(now[op.key]);
  if (auto* array = base.try_as<TypedArray>();
      array && index < array->length && value.is_number()) {
    return array->set(index, value.as_number());
  }
  set_computed(now.vm, now[op.object], now[op.key], now[op.value], now.on_failure());
}

void perform(Activation now, op::ToKey& op) {
  now.set(op.result, to_property_key(now.vm, now[op.value]));
}

/// With no object to look in, the access that follows fails before it looks at the key.
void perform(Activation now, op::ToKeyOf& op) {
  const bool needs_conversion = now[op.key]->is_object() && !now[op.object]->is_nullish();
  now.set(op.result, needs_conversion ? *to_property_key(now.vm, now[op.key]) : *now[op.key]);
}

void perform(Activation now, op::DefineKeyed& op) {
  const Definition definition = op.definition;
  const auto object = now[op.object].as<Object>();
  const auto key = now[op.key].as<PropertyKey>();
  PropertyDescriptor descriptor(now.vm);
  descriptor.set(attribute::configurable, true);
  descriptor.set(attribute::enumerable, definition < Definition::Method);
  if (definition == Definition::Getter || definition == Definition::ClassGetter) {
    descriptor.getter = now[op.value];
  } else if (definition == Definition::Setter || definition == Definition::ClassSetter) {
    descriptor.setter = now[op.value];
  } else {
    descriptor.value = now[op.value];
    descriptor.set(attribute::writable, true);
  }
  define_own_property(now.vm, object, key, descriptor);
}

void perform(Activation now, op::Delete& op) {
  const auto object = to_object(now.vm, now[op.object]);
  const auto key = to_property_key(now.vm, now[op.key]);
  now.set(op.result, Value::boolean(delete_property(now.vm, object, key, now.on_failure())));
}

void perform(Activation now, op::GetPrototype& op) {
  const Object* prototype = now[op.value].as<Object>()->prototype();
  now.set(op.result, prototype ? Value(prototype) : Value::null());
}

void perform(Activation now, op::SetPrototype& op) {
  if (!now[op.value]->is_object() && !now[op.value]->is_null()) return;
  set_prototype(now.vm, now[op.object].as<Object>(), now[op.value]);
}

void perform(Activation now, op::GetSuper& op) {
  check_super_base(now.vm, now[op.base]);
  const auto key = to_property_key(now.vm, now[op.key]);
  now.set(op.result, get_with_receiver(now.vm, now[op.base].as<Object>(), key, now[op.receiver]));
}

void perform(Activation now, op::SetSuper& op) {
  check_super_base(now.vm, now[op.base]);
  const auto key = to_property_key(now.vm, now[op.key]);
  set_with_receiver(now.vm, now[op.base].as<Object>(), key, now[op.value], now[op.receiver],
                    now.on_failure());
}

void perform(Activation now, op::NewPrivateName& op) {
  now.set(op.result, new_private_symbol(now.vm, now.constant(op.constant)));
}

void perform(Activation now, op::GetPrivate& op) {
  const Slot slot = find_private(now, now[op.object], now[op.key]).slot;
  now.set(op.result, now[op.object].as<Object>()->slot(slot));
}

void perform(Activation now, op::SetPrivate& op) {
  const Slot slot = find_private(now, now[op.object], now[op.key]).slot;
  now.vm.heap.write(now[op.object].as<Object>()->slot(slot), now[op.value]);
}

void perform(Activation now, op::DefinePrivate& op) {
  const auto object = now[op.object].as<Object>();
  const auto name = now[op.key].as<PropertyKey>();
  if (find_named(now.vm, object, name)) {
    throw_type_error(now.vm,
                     "Cannot initialize " + describe_key(name) + " twice on the same object");
  }
  put_own(now.vm, object, name, now[op.value], attribute::writable);
}

void perform(Activation now, op::HasPrivate& op) {
  auto* const object = now[op.object]->try_as<Object>();
  if (!object) throw_type_error(now.vm, "Cannot use 'in' operator on " + describe(now[op.object]));
  const PropertyInfo found = find_named(now.vm, object, now[op.key].as<PropertyKey>());
  now.set(op.result, Value::boolean(static_cast<bool>(found)));
}

void perform(Activation now, op::CopyProperties& op) {
  copy_data_properties(now.vm, now[op.object].as<Object>(), now[op.source], now[op.excluded]);
}

}  // namespace demovm
