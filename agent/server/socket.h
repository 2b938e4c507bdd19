// A socket that no child process gets, whether it is made by exec or by fork alone.
#pragma once

#include <mutex>
#include <utility>

namespace porthole {

/// While one of these lives, a forked child closes its copy of the socket. Otherwise a daemon's
/// child would hold the port, and keep clients from noticing that the program has gone.
class CloseOnFork {
 public:
  /// Hold this from before the socket exists until it has its CloseOnFork.
  [[nodiscard]] static std::unique_lock<std::mutex> hold_off_forks();

  explicit CloseOnFork(int descriptor);
  ~CloseOnFork();
  CloseOnFork(const CloseOnFork&) = delete;

 private:
  unsigned long inode_ = 0;
};

/// Owns a descriptor until it is released.
class Descriptor {
 public:
  explicit Descriptor(int descriptor = -1) : descriptor_(descriptor) {}
  Descriptor(Descriptor&& other) noexcept : descriptor_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return descriptor_ >= 0; }
  int get() const { return descriptor_; }
  int release() { return std::exchange(descriptor_, -1); }

 private:
  int descriptor_;
};

}  // namespace porthole
