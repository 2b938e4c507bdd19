// References that survive a collection.
//
//   Local<T>    owns a root. Functions that allocate return one, so `auto x = f(vm)` and
//               `f(vm, g(vm), h(vm))` are safe. It can be copied, assigned, returned and kept in
//               containers. There are no scopes to open, and a loop leaks nothing.
//   Handle<T>   borrows a root, as string_view borrows text. Functions that allocate take these.
//   Field<T>    a reference within a cell.
//
// T is a cell class, Value or PropertyKey. All three turn into the raw T* or Value by themselves;
// a raw one never turns into a Handle. One trap is left: in `object->field.set(vm, allocate())`
// the arrow is followed before the allocation. Give the new cell a name first.
#pragma once

#include <algorithm>
#include <concepts>
#include <type_traits>
#include <vector>

#include "heap/heap.h"

namespace demovm {

template <typename T>
concept ValueType = std::same_as<T, Value> || std::same_as<T, PropertyKey>;

template <typename T>
using Raw = std::conditional_t<ValueType<T>, T, T*>;

template <typename From, typename To>
concept Upcast =
    !std::same_as<From, To> && (std::same_as<To, Value> || std::derived_from<From, To>);

// These two work on classes that are only declared, as a cell starts with its Cell.
template <typename T>
Raw<T> unbox(Value value) {
  if constexpr (ValueType<T>) {
    return T(value);
  } else {
    return reinterpret_cast<T*>(value.bits());
  }
}

template <typename T>
Value box(Raw<T> raw) {
  if constexpr (ValueType<T>) {
    return raw;
  } else {
    return Value::from_bits(reinterpret_cast<uint64_t>(raw));
  }
}

template <typename T = Value>
class Handle {
 public:
  template <Upcast<T> U>
  Handle(const Handle<U>& other) : slot_(other.slot()) {}
  Handle(const Immediate& immediate)
    requires std::same_as<T, Value>
      : slot_(&immediate) {}

  // `slot` must be one that the collector updates and does not move, such as a register.
  static Handle from_root(const Value* slot) { return Handle(slot); }

  Raw<T> get() const { return unbox<T>(*slot_); }
  Raw<T> operator*() const { return get(); }
  auto operator->() const {
    if constexpr (ValueType<T>) {
      return static_cast<const T*>(slot_);
    } else {
      return get();
    }
  }
  operator Raw<T>() const { return get(); }
  operator Value() const
    requires(!ValueType<T>)
  {
    return *slot_;
  }

  // The same root, for a value that is known to be a U.
  template <typename U>
  Handle<U> as() const {
    if constexpr (!ValueType<U>) assert(slot_->is<U>());
    return Handle<U>::from_root(slot_);
  }

  const Value* slot() const { return slot_; }

 protected:
  explicit Handle(const Value* slot) : slot_(slot) {}

 private:
  const Value* slot_;
};

template <typename T = Value>
class Local : private RootedValue, public Handle<T> {
 public:
  // Without a value: null, or the hole.
  explicit Local(Heap& heap, Raw<T> initial = {}) : Local(heap, RootGroup::Handles, initial) {}
  // For a reference that is kept for long. Snapshots show it, and its copies, under `group`.
  Local(Heap& heap, RootGroup group, Raw<T> initial)
      : Local(heap.root_ring(group), box<T>(initial)) {}
  Local(const Local& other) : RootedValue(other), Handle<T>(&value) {}
  template <Upcast<T> U>
  Local(const Local<U>& other) : RootedValue(other), Handle<T>(&value) {}
  ~Local() = default;

  Local& operator=(const Local& other) {
    value = other.value;
    return *this;
  }
  template <typename U>
    requires std::convertible_to<const U&, Raw<T>>
  Local& operator=(const U& other) {
    value = box<T>(other);
    return *this;
  }

  // A temporary's root is about to go, so the result gets its own.
  template <typename U>
  Local<U> as() && {
    return Local<U>(*this, *Handle<T>::template as<U>().slot());
  }
  template <typename U>
  Handle<U> as() const& {
    return Handle<T>::template as<U>();
  }

 private:
  template <typename>
  friend class Local;
  Local(const RootLink& ring, Value initial) : RootedValue(ring, initial), Handle<T>(&value) {}
};

template <typename T>
Local(Heap&, T*) -> Local<T>;
template <typename T>
Local(Heap&, Handle<T>) -> Local<T>;
Local(Heap&, Value) -> Local<Value>;
Local(Heap&, PropertyKey) -> Local<PropertyKey>;

// A root that its owner lists in visit_roots().
template <typename T = Value>
class Root : public Handle<T> {
 public:
  Root() : Handle<T>(&value_) {}
  Root(const Root&) = delete;
  Root& operator=(const Root&) = delete;

  void set(Raw<T> value) { value_ = box<T>(value); }
  Value& storage() { return value_; }

 private:
  Value value_;
};

// A growable list of rooted values.
class LocalList : public RootLink {
 public:
  explicit LocalList(Heap& heap, RootGroup group = RootGroup::Handles)
      : RootLink(heap.list_ring()), heap_(heap), group_(group) {}

  // Never collects, unless it throws HeapExhausted.
  void push_back(Value value) {
    heap_.check_working_memory(size() * sizeof(Value));
    values_.push_back(value);
  }
  void pop_back() { values_.pop_back(); }
  bool contains(Value value) const {
    return std::ranges::find(values_, value.bits(), &Value::bits) != values_.end();
  }
  size_t size() const { return values_.size(); }
  bool empty() const { return values_.empty(); }
  // Valid until the list grows.
  Handle<Value> operator[](size_t index) const { return Handle<>::from_root(&values_[index]); }
  Handle<PropertyKey> key(size_t index) const { return (*this)[index].as<PropertyKey>(); }

  std::vector<Value>& values() { return values_; }
  std::span<const Value> span() const { return values_; }
  RootGroup group() const { return group_; }

 private:
  Heap& heap_;
  std::vector<Value> values_;
  RootGroup group_;
};

// Starts as null, or the hole.
template <typename T = Value>
class Field : public Value {
 public:
  Field() = default;
  Field(const Field&) = default;
  Field& operator=(const Field&) = delete;

  Raw<T> get() const { return unbox<T>(*this); }
  T* operator->() const
    requires(!ValueType<T>)
  {
    return get();
  }
  operator T*() const
    requires(!ValueType<T>)
  {
    return get();
  }

  void set(Heap& heap, Raw<T> value) { heap.write(*this, box<T>(value)); }
  // Skips the barrier: for a small cell that was just allocated young, or a value that is not
  // young.
  void init(Raw<T> value) { Value::operator=(box<T>(value)); }
  void clear() { Value::operator=(Value()); }
};

}  // namespace demovm
