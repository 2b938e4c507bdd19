// Fast paths for variables, properties and elements.
#pragma once

#include "interpreter/machine.h"

namespace demovm {

DEMOVM_INLINE void execute(Machine& m, op::Move& op) { m[op.result] = m[op.value]; }

DEMOVM_INLINE void execute(Machine& m, op::LoadImmediate& op) {
  m[op.result] = Value::from_bits(op.bits);
}

/// Gives the instruction `value` as its result, unless that is the hole.
template <class Op>
DEMOVM_INLINE void load_unless_hole(Machine& m, Op& op, Value value) {
  if (value.is_hole()) [[unlikely]]
    return m.general_case(op);
  m[op.result] = value;
}

DEMOVM_INLINE void execute(Machine& m, op::LoadConstant& op) {
  load_unless_hole(m, op, m.constant(op.constant));
}

DEMOVM_INLINE void execute(Machine& m, op::CheckInitialized& op) {
  if (m[op.value].is_hole()) [[unlikely]]
    m.general_case(op);
}

DEMOVM_INLINE Value& slot_for(const Machine& m, const auto& op) {
  return context_at(m[op.context], op.depth)->data()[op.slot];
}

DEMOVM_INLINE void execute(Machine& m, op::GetSlot& op) {
  load_unless_hole(m, op, slot_for(m, op));
}
DEMOVM_INLINE void execute(Machine& m, op::PeekSlot& op) { m[op.result] = slot_for(m, op); }

DEMOVM_INLINE void execute(Machine& m, op::InitSlot& op) {
  m.vm.heap.write(slot_for(m, op), m[op.value]);
}

DEMOVM_INLINE void execute(Machine& m, op::SetSlot& op) {
  Value& slot = slot_for(m, op);
  if (slot.is_hole()) [[unlikely]]
    return m.general_case(op);
  m.vm.heap.write(slot, m[op.value]);
}

DEMOVM_INLINE bool knows_global(const Machine& m, const Cache& cache) {
  return cache.epoch == m.vm.prototype_epoch && cache.holder->shape() == cache.shape;
}

DEMOVM_INLINE void execute(Machine& m, op::GetGlobal& op) {
  if (!knows_global(m, op.cache)) [[unlikely]]
    return m.general_case(op);
  m[op.result] = op.cache.holder->slot(slot_of(op.cache));
}

DEMOVM_INLINE void execute(Machine& m, op::SetGlobal& op) {
  if (!knows_global(m, op.cache)) [[unlikely]]
    return m.general_case(op);
  m.vm.heap.write(op.cache.holder->slot(slot_of(op.cache)), m[op.value]);
}

DEMOVM_INLINE const Cache* find_answer(const Machine& m, const Cache& site, Value object) {
  if (!object.is_cell()) [[unlikely]]
    return nullptr;
  return m.interpreter.caches.find(site, object.as_cell()->shape());
}

template <class Op>
DEMOVM_INLINE void get_named(Machine& m, Op& op) {
  const Value object = m[op.object];
  if (const Cache* answer = find_answer(m, op.cache, object)) [[likely]] {
    if (answer->kind == Cache::Kind::Own) [[likely]] {
      m[op.result] = object.as<Object>()->slot(slot_of(*answer));
      return;
    }
    if (answer->kind == Cache::Kind::Inherited && answer->epoch == m.vm.prototype_epoch)
        [[likely]] {
      m[op.result] = *answer->inherited;
      return;
    }
  }
  m.general_case(op);
}

DEMOVM_INLINE void execute(Machine& m, op::GetNamed& op) { get_named(m, op); }

DEMOVM_INLINE void execute(Machine& m, op::GetLength& op) {
  const Value object = m[op.object];
  if (object.is<Array>() && object.as<Array>()->length <= INT32_MAX) [[likely]] {
    m[op.result] = Value::int32(static_cast<int32_t>(object.as<Array>()->length));
  } else if (object.is_string()) {
    m[op.result] = Value::int32(static_cast<int32_t>(object.as<String>()->length));
  } else {
    get_named(m, op);
  }
}

template <class Op>
DEMOVM_INLINE void set_named(Machine& m, Op& op) {
  if (const Cache* answer = find_answer(m, op.cache, m[op.object])) [[likely]] {
    auto* const object = static_cast<Object*>(m[op.object].as_cell());
    const Slot slot = slot_of(*answer);
    if (answer->kind == Cache::Kind::Own) return m.vm.heap.write(object->slot(slot), m[op.value]);
    if (answer->kind == Cache::Kind::Added && answer->epoch == m.vm.prototype_epoch &&
        object->has_room_for(slot)) [[likely]] {
      object->set_shape(answer->new_shape);
      return m.vm.heap.write(object->slot(slot), m[op.value]);
    }
  }
  m.general_case(op);
}

DEMOVM_INLINE void execute(Machine& m, op::SetNamed& op) { set_named(m, op); }
DEMOVM_INLINE void execute(Machine& m, op::DefineNamed& op) { set_named(m, op); }

DEMOVM_INLINE void execute(Machine& m, op::InstanceOf& op) {
  const Cache* answer = find_answer(m, op.cache, m[op.right]);
  if (!answer || answer->epoch != m.vm.prototype_epoch) [[unlikely]]
    return m.general_case(op);
  const Value prototype = m[op.right].as<Object>()->slot(slot_of(*answer));
  if (!prototype.is_object()) [[unlikely]]
    return m.general_case(op);
  const Value value = m[op.left];
  m[op.result] = Value::boolean(value.is_object() &&
                                value.as<Object>()->inherits_from(prototype.as<Object>()));
}

// As an unsigned index, a negative key is beyond any array's capacity.

DEMOVM_INLINE void execute(Machine& m, op::GetKeyed& op) {
  const Value object = m[op.object];
  const Value key = m[op.key];
  if (!key.is_int32() || !object.is<Array>()) [[unlikely]]
    return m.general_case(op);
  load_unless_hole(m, op, object.as<Array>()->dense_at(key.as_int32()));
}

DEMOVM_INLINE void execute(Machine& m, op::SetKeyed& op) {
  const Value object = m[op.object];
  const Value key = m[op.key];
  if (!key.is_int32() || !object.is<Array>() ||
      !try_store_dense(m.vm, object.as<Array>(), key.as_int32(), m[op.value])) [[unlikely]]
    m.general_case(op);
}

DEMOVM_INLINE void execute(Machine& m, op::ToKeyOf& op) {
  if (!m[op.key].is_number()) return m.general_case(op);
  m[op.result] = m[op.key];
}

DEMOVM_INLINE void execute(Machine& m, op::Step& op) {
  if (!m[op.next].is_int32() || !m[op.iterator].is_cell()) return m.general_case(op);
  const int32_t index = m[op.next].as_int32();
  const Value value = m[op.iterator].as<Array>()->dense_at(index);
  if (value.is_hole()) [[unlikely]]
    return m.general_case(op);
  m[op.next] = Value::int32(index + 1);
  m[op.result] = value;
  m.pc += op.target;
}

}  // namespace demovm
