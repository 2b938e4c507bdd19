// A range of virtual memory that costs nothing until it is touched.
#pragma once

#include <cstddef>

namespace demovm {

class Reservation {
 public:
  // Zero-filled. Throws std::system_error.
  explicit Reservation(size_t size);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  char* begin() const { return begin_; }
  char* end() const { return begin_ + size_; }

  // Gives the whole pages within [from, to) back to the system.
  static void release(char* from, char* to);

 private:
  char* begin_;
  size_t size_;
};

}  // namespace demovm
