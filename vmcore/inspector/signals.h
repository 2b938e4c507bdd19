// Turns the signals that demovm handles into work for the VM's thread.
#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace demovm {

/// The number of a signal such as "SIGUSR2", if a program may handle it and go on.
std::optional<int> signal_named(std::string_view name);

/// A handler belongs to the process, so there is one of these at most.
class Signals {
 public:
  /// `wake` runs in the handler, so it must be async-signal-safe.
  explicit Signals(std::function<void()> wake);
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  /// Restores the earlier handlers.
  ~Signals();

  /// Has `run_pending` call `action` after the signal. The first action for a signal stands.
  void on(int signal, std::function<void()> action);
  /// The same, after which the signal ends the process as it would have. If the VM does not get
  /// round to it, the signal does so when it is sent again a little later.
  void before_dying_of(int signal, const std::function<void()>& action);

  void run_pending() {
    if (pending_.load(std::memory_order_relaxed) != 0) run_actions();
  }

 private:
  struct Route {
    int signal;
    std::function<void()> action;
    struct sigaction previous;
  };

  static void handle(int signal);
  void run_actions();

  std::function<void()> wake_;
  std::vector<Route> routes_;
  // A bit for each signal.
  std::atomic<uint64_t> pending_ = 0;
  std::atomic<uint64_t> fatal_ = 0;
  std::atomic<time_t> first_fatal_time_ = 0;
};

}  // namespace demovm
