// Tells an object that it has been inherited by a forked child, cheaply enough for a hot path.
#pragma once

#include <pthread.h>

#include <atomic>

namespace porthole {

/// A child has none of its parent's threads, and the locks that they held stay locked.
class ProcessStamp {
 public:
  ProcessStamp() {
    [[maybe_unused]] static const int counting = pthread_atfork(nullptr, nullptr, [] { ++forks; });
  }

  bool is_inherited() const { return forks_at_birth_ != forks.load(std::memory_order_relaxed); }

 private:
  // pthread_atfork takes no argument, so the count belongs to the process.
  static inline std::atomic<unsigned> forks = 0;

  unsigned forks_at_birth_ = forks;
};

}  // namespace porthole
