// A JavaScript value in 64 bits.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "heap/cell.h"

namespace demovm {

class Immediate;

//   0                        the hole: no value at all, and the null cell pointer
//   2, 3, 4, 5               undefined, null, false, true
//   0000 pppp pppp pppp      a cell's address, as it is
//   0002 .... to fffc ....   a double plus 2^49
//   fffe 0000 iiii iiii      an int32
//
// A Value that holds a cell is a raw pointer: it goes stale at the next allocation, unless it
// sits where the collector looks. See heap/handles.h.
class Value {
 public:
  constexpr Value() = default;  // The hole.
  Value(const Cell* cell) : bits_(reinterpret_cast<uint64_t>(cell)) {}

  static constexpr Immediate hole();
  static constexpr Immediate undefined();
  static constexpr Immediate null();
  static constexpr Immediate boolean(bool truth);
  static constexpr Immediate int32(int32_t number);
  // Any number: an int32 where that is exact, and the one canonical NaN.
  static constexpr Immediate number(double number);
  // The result of arithmetic, kept as a double. Not for NaNs that come from raw bytes.
  static constexpr Immediate from_double(double number);
  static constexpr Value from_bits(uint64_t bits) { return {bits, Bits{}}; }

  constexpr uint64_t bits() const { return bits_; }

  constexpr bool is_hole() const { return bits_ == 0; }
  constexpr bool is_undefined() const { return bits_ == undefined_bits; }
  constexpr bool is_null() const { return bits_ == null_bits; }
  constexpr bool is_nullish() const { return (bits_ | 1) == null_bits; }
  constexpr bool is_boolean() const { return (bits_ | 1) == true_bits; }
  constexpr bool is_true() const { return bits_ == true_bits; }
  constexpr bool is_int32() const { return bits_ >= int32_tag; }
  constexpr bool is_number() const { return bits_ >= double_offset; }
  constexpr bool is_double() const { return is_number() && !is_int32(); }
  constexpr bool is_cell() const { return (bits_ - first_address) >> 48 == 0; }

  bool is_string() const { return is_in({CellKind::FlatString, CellKind::Substring}); }
  bool is_symbol() const { return is_in({CellKind::Symbol}); }
  bool is_object() const { return is_cell() && as_cell()->kind() >= CellKind::Object; }
  bool is_callable() const { return is_cell() && as_cell()->kind() >= CellKind::Function; }
  template <typename T>
  bool is() const {
    return is_in(T::kinds);
  }

  constexpr int32_t as_int32() const { return static_cast<int32_t>(bits_); }
  constexpr double as_double() const { return std::bit_cast<double>(bits_ - double_offset); }
  constexpr double as_number() const { return is_int32() ? as_int32() : as_double(); }
  Cell* as_cell() const { return reinterpret_cast<Cell*>(bits_); }
  template <typename T>
  T* as() const {
    assert(is<T>());
    return static_cast<T*>(as_cell());
  }
  template <typename T>
  T* try_as() const {
    return is<T>() ? static_cast<T*>(as_cell()) : nullptr;
  }

  // The same bits. For the language's equalities see runtime/operators.h.
  constexpr bool is_identical(Value other) const { return bits_ == other.bits_; }

 protected:
  struct Bits {};
  constexpr Value(uint64_t bits, Bits) : bits_(bits) {}

 private:
  static constexpr uint64_t undefined_bits = 2;
  static constexpr uint64_t null_bits = 3;
  static constexpr uint64_t false_bits = 4;
  static constexpr uint64_t true_bits = 5;
  static constexpr uint64_t first_address = 8;
  static constexpr uint64_t double_offset = uint64_t{1} << 49;
  static constexpr uint64_t int32_tag = uint64_t{0xfffe} << 48;

  bool is_in(KindRange kinds) const { return is_cell() && kinds.contains(as_cell()->kind()); }

  uint64_t bits_ = 0;
};

// A value that is known not to be a cell. It needs no root, so it can stand for a handle.
class Immediate : public Value {
  friend class Value;
  constexpr explicit Immediate(uint64_t bits) : Value(bits, Bits{}) {}
};

constexpr Immediate Value::hole() { return Immediate(0); }
constexpr Immediate Value::undefined() { return Immediate(undefined_bits); }
constexpr Immediate Value::null() { return Immediate(null_bits); }
constexpr Immediate Value::boolean(bool truth) { return Immediate(false_bits + truth); }

constexpr Immediate Value::int32(int32_t number) {
  return Immediate(int32_tag | static_cast<uint32_t>(number));
}

constexpr Immediate Value::from_double(double number) {
  return Immediate(std::bit_cast<uint64_t>(number) + double_offset);
}

constexpr Immediate Value::number(double number) {
  if (number >= INT32_MIN && number <= INT32_MAX) {
    const auto whole = static_cast<int32_t>(number);
    // Comparing bits keeps -0 a double.
    if (std::bit_cast<uint64_t>(static_cast<double>(whole)) == std::bit_cast<uint64_t>(number)) {
      return int32(whole);
    }
  }
  return from_double(number == number ? number : std::numeric_limits<double>::quiet_NaN());
}

// For handles that outlive the expression that made them.
inline constexpr Immediate undefined_value = Value::undefined();

// The name of a property: an array index (0 to 2^32 - 2), an atom or a symbol. Equal keys have
// the same bits. runtime/atoms.h makes them.
class PropertyKey : public Value {
 public:
  static constexpr uint32_t max_index = UINT32_MAX - 1;

  constexpr PropertyKey() = default;
  // `canonical` must already be one of the three.
  constexpr explicit PropertyKey(Value canonical) : Value(canonical) {}
  static constexpr PropertyKey from_index(uint32_t index) { return PropertyKey(number(index)); }

  constexpr bool is_index() const { return is_number(); }
  constexpr uint32_t as_index() const { return static_cast<uint32_t>(as_number()); }
};

}  // namespace demovm
