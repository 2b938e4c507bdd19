// A sleep that another thread or a signal handler can cut short.
#pragma once

#include <chrono>
#include <optional>

namespace demovm {

using Clock = std::chrono::steady_clock;

class Sleeper {
 public:
  Sleeper();
  Sleeper(const Sleeper&) = delete;
  Sleeper& operator=(const Sleeper&) = delete;
  ~Sleeper();

  // Ends the present sleep, or else the next one. Async-signal-safe.
  void wake() const;
  // May return early, as when a signal arrives.
  void sleep_until(std::optional<Clock::time_point> deadline) const;

 private:
  int event_;
};

}  // namespace demovm
