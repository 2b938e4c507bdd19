// A growing array for a snapshot's bulk data, in memory that goes back to the system when freed.
#pragma once

#include <cstddef>
#include <type_traits>

namespace porthole {

/// Zeroed pages that grow without being copied.
class Pages {
 public:
  Pages() = default;
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;
  ~Pages() { release(); }

  /// Whether so much memory could be had now. Nothing is touched, so asking is cheap.
  static bool can_map(std::size_t bytes);

  /// May move the contents. Throws std::bad_alloc.
  void grow_to(std::size_t bytes);
  void release();

  void* data() const { return data_; }
  std::size_t size() const { return size_; }

 private:
  void* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t mapped_ = 0;
};

template <typename T>
class Column {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  void push_back(T value) { *extend(1) = value; }

  /// Appends `count` zeroed elements and returns the first.
  T* extend(std::size_t count) {
    if ((size_ + count) * sizeof(T) > pages_.size()) [[unlikely]] {
      pages_.grow_to((size_ + count) * sizeof(T));
    }
    size_ += count;
    return end() - count;
  }

  void clear() {
    pages_.release();
    size_ = 0;
  }

  T* begin() const { return static_cast<T*>(pages_.data()); }
  T* end() const { return begin() + size_; }
  T& operator[](std::size_t index) const { return begin()[index]; }
  std::size_t size() const { return size_; }

 private:
  Pages pages_;
  std::size_t size_ = 0;
};

}  // namespace porthole
