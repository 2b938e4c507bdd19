// The plain containers within the heap: arrays of values, accessor pairs and closures' variables.
#pragma once

#include <algorithm>

#include "heap/handles.h"

namespace demovm {

// Most cells have so few values that a call of memset would take longer than the filling.
inline void fill_with_holes(std::span<Value> values) {
  constexpr size_t worth_a_call = 16;
  if (values.size() > worth_a_call) {
    std::ranges::fill(values, Value::hole());
    return;
  }
  auto* const words = reinterpret_cast<volatile uint64_t*>(values.data());
  for (size_t i = 0; i < values.size(); ++i) words[i] = Value::hole().bits();
}

// A cell of class Self whose fixed fields are followed by values.
template <typename Self>
struct CellWithValues : Cell {
  // The values start as holes.
  static Self* allocate(Heap& heap, size_t length) {
    auto* const cell = heap.make<Self>(length * sizeof(Value));
    fill_with_holes({cell->data(), length});
    return cell;
  }

  uint32_t length() const { return (size() - sizeof(Self)) / sizeof(Value); }
  Value* data() const { return trailing<Value>(static_cast<const Self*>(this)); }
  std::span<Value> values() const { return {data(), length()}; }
  Value at(size_t index) const {
    assert(index < length());
    return data()[index];
  }
  void set(Heap& heap, size_t index, Value value) {
    assert(index < length());
    heap.write(data()[index], value);
  }

 private:
  CellWithValues() = default;
  friend Self;
};

struct ValueArray : CellWithValues<ValueArray> {
  static constexpr KindRange kinds{CellKind::ValueArray};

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
struct Context : CellWithValues<Context> {
  static constexpr KindRange kinds{CellKind::Context};

  Field<Context> parent;
  Field<ValueArray> names;  // An atom for each variable, shared by all contexts of the scope.

  void visit(auto& v) {
    v.field("previous", parent);
    v.field("names", names);
    v.values(values());
  }
};

}  // namespace demovm
