// Lets another thread stop this one at any instruction and look at its registers.
#pragma once

#include <pthread.h>

#include <atomic>
#include <csignal>
#include <functional>

#include "cpu/frame_walker.h"

namespace porthole {

/// Create and destroy it on the thread to be probed. A signal has our handler while any probe uses
/// it, and the host's own handler meanwhile gets the signals that no probe sent.
class SignalProbe {
 public:
  /// Runs in the signal handler.
  using Look = std::function<void(const Registers&, const StackBounds&)>;

  /// Throws if this is not Linux on x86-64, or if this thread cannot receive the signal.
  SignalProbe(int signal, Look look);
  SignalProbe(const SignalProbe&) = delete;
  SignalProbe& operator=(const SignalProbe&) = delete;
  /// No thread may still be calling `request`.
  ~SignalProbe();

  /// From one other thread. Call it only when no request is pending.
  void request() noexcept;
  /// Once false, what `look` wrote can be read.
  bool is_pending() const { return is_pending_.load(std::memory_order_acquire); }

 private:
  static void on_signal(int signal, siginfo_t* info, void* context);

  int signal_;
  Look look_;
  pthread_t thread_ = pthread_self();
  StackBounds bounds_;
  std::atomic<bool> is_pending_ = false;
  std::atomic<SignalProbe*> next_on_thread_ = nullptr;
};

}  // namespace porthole
