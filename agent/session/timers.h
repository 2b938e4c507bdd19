// Runs tasks on the VM's thread after a delay. A thread of its own only rings the doorbell.
#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

namespace porthole {

class Doorbell;

/// A task runs only while its Timer is kept: destroying or resetting that cancels it.
using Timer = std::shared_ptr<void>;

class Timers {
 public:
  using Clock = std::chrono::steady_clock;
  using Task = std::function<void()>;

  explicit Timers(Doorbell& doorbell) : doorbell_(doorbell) {}
  ~Timers();

  /// The task runs once, at a safepoint. It may replace its own Timer, and must not run script.
  [[nodiscard]] Timer after(std::chrono::milliseconds delay, Task task);
  /// The same, again and again. It needs no memory to go on, and a run that throws is not the last.
  [[nodiscard]] Timer every(std::chrono::milliseconds period, Task task);
  /// Returns the next task that was due at `now`, or null.
  std::shared_ptr<Task> take_due(Clock::time_point now);

 private:
  struct Entry {
    std::weak_ptr<Task> task;
    std::optional<std::chrono::milliseconds> period;
  };

  Timer add(std::chrono::milliseconds delay, Task task, bool repeats);
  void set_alarm(Clock::time_point deadline);
  void keep_watch();

  Doorbell& doorbell_;
  std::multimap<Clock::time_point, Entry> tasks_;

  std::mutex mutex_;
  std::condition_variable changed_;
  Clock::time_point alarm_ = Clock::time_point::max();
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace porthole
