// Memory for the syntax tree, which is freed all at once.
#pragma once

#include <memory>
#include <memory_resource>
#include <span>
#include <type_traits>

namespace demovm::syntax {

class Arena {
 public:
  template <class T>
  T* make() {
    static_assert(std::is_trivially_destructible_v<T>);
    return new (memory_.allocate(sizeof(T), alignof(T))) T{};
  }

  template <class Range, class T = typename Range::value_type>
  std::span<T> copy(const Range& items) {
    static_assert(std::is_trivially_destructible_v<T>);
    if (items.empty()) return {};
    T* first = std::pmr::polymorphic_allocator<T>(&memory_).allocate(items.size());
    std::uninitialized_copy(items.begin(), items.end(), first);
    return {first, items.size()};
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
};

}  // namespace demovm::syntax
