// Interrupts Lua from another thread. A hook can be set safely only on the VM's own thread, so a
// signal takes the request there.
#pragma once

#include <porthole/host.h>
#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <csignal>

#include "threads.h"

namespace porthole::lua {

/// Create and destroy it on the VM's thread.
class Interrupter final : public InterruptHost {
 public:
  Interrupter(const Global& global, Threads& threads);
  Interrupter(const Interrupter&) = delete;
  Interrupter& operator=(const Interrupter&) = delete;
  ~Interrupter();

  /// Installs the signal handler, until the last state that needs it is gone. Call it before
  /// anything can interrupt, and again in a forked child.
  void enable();

  void interrupt() override;

  // The rest is for the VM's thread.
  void interrupt_self() noexcept;
  /// Call it after making or disarming a thread, since the signal may have passed it by.
  void repeat_if_pending() noexcept;
  /// Whether an interrupt was pending.
  bool take() noexcept { return pending_.exchange(false); }
  /// Whether the latest signal found the collector at work.
  bool take_collecting() noexcept { return collecting_.exchange(false); }

 private:
  using Clock = std::chrono::steady_clock;

  static void on_signal(int signal, siginfo_t* info, void* context);

  const Global& global_;
  Threads& threads_;
  std::atomic<Interrupter*> next_on_thread_;
  std::atomic<pid_t> thread_id_ = 0;
  std::atomic<Clock::time_point> last_signal_{};
  std::atomic<Threads::Reach> reach_ = Threads::Reach::Awake;
  std::atomic<bool> pending_ = false;
  std::atomic<bool> collecting_ = false;
};

}  // namespace porthole::lua
