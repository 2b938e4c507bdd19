// A progress bar on standard error.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace porthole::cli {

/// Appears only on a terminal, once the work has taken long enough to be noticed, and erases
/// itself when destroyed.
class Progress {
 public:
  explicit Progress(std::string_view label);
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Cheap enough to call for every buffer. With a `total` of 0, only the label is shown.
  void update(double done, double total);
  /// The same, for work whose total is unknown.
  void update(std::string_view label);
  /// Moves on to another stage of the same work.
  void relabel(std::string_view label);
  /// Erases the bar until the next update.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  void draw();

  std::string label_;
  double fraction_ = -1;  // Negative if unknown.
  bool is_terminal_;
  bool is_drawn_ = false;
  Clock::time_point next_draw_;
};

}  // namespace porthole::cli
