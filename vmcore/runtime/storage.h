// The plain containers within the heap: arrays of values, accessor pairs and closures' variables.
#pragma once

#include <algorithm>

#include "heap/handles.h"

namespace demovm {

// Most cells have so few values that a call of memset would take longer than the filling.
inline void fill_values(std::span<Value> values, Immediate fill) {
  constexpr size_t worth_a_call = 16;
  if (values.size() > worth_a_call) {
    std::fill(values.begin(), values.end(), fill);
    return;
  }
  auto* const words = reinterpret_cast<volatile uint64_t*>(values.data());
  for (size_t i = 0; i < values.size(); ++i) words[i] = fill.bits();
}

struct ValueArray : Cell {
  static constexpr KindRange kinds{CellKind::ValueArray};

  static ValueArray* allocate(Heap& heap, size_t length, Immediate fill = Value::hole()) {
    auto* const array = heap.make<ValueArray>(length * sizeof(Value));
    fill_values({array->data(), length}, fill);
    return array;
  }

  uint32_t length() const { return (size() - sizeof(ValueArray)) / sizeof(Value); }
  Value* data() const { return trailing<Value>(this); }
  std::span<Value> values() const { return {data(), length()}; }
  Value at(size_t index) const {
    assert(index < length());
    return data()[index];
  }
  void set(Heap& heap, size_t index, Value value) {
    assert(index < length());
    heap.write(data()[index], value);
  }

  void visit(auto& v) { v.values(values()); }
};

// `values` must be rooted, as a LocalList or the registers are.
Local<ValueArray> new_value_array(Heap& heap, std::span<const Value> values);

// What the slot of an accessor property holds. Each half is a function or undefined.
struct Accessor : Cell {
  static constexpr KindRange kinds{CellKind::Accessor};

  Field<> getter;
  Field<> setter;

  void visit(auto& v) {
    v.field("get", getter);
    v.field("set", setter);
  }
};

// The variables of one scope that closures capture.
struct Context : Cell {
  static constexpr KindRange kinds{CellKind::Context};

  // The variables start as holes. The caller sets `parent` and `names`.
  static Context* allocate(Heap& heap, size_t length) {
    auto* const context = heap.make<Context>(length * sizeof(Value));
    fill_values({context->data(), length}, Value::hole());
    return context;
  }

  Field<Context> parent;
  Field<ValueArray> names;  // An atom for each variable, shared by all contexts of the scope.

  uint32_t length() const { return (size() - sizeof(Context)) / sizeof(Value); }
  Value* data() const { return trailing<Value>(this); }
  std::span<Value> values() const { return {data(), length()}; }
  Value at(size_t index) const {
    assert(index < length());
    return data()[index];
  }
  void set(Heap& heap, size_t index, Value value) {
    assert(index < length());
    heap.write(data()[index], value);
  }

  void visit(auto& v) {
    v.field("previous", parent);
    v.field("names", names);
    v.values(values());
  }
};

}  // namespace demovm
