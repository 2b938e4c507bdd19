#include "cli/io/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "cli/io/text.h"

namespace porthole::cli {
namespace {

constexpr std::chrono::milliseconds first_delay{300};
constexpr std::chrono::milliseconds redraw_delay{100};
constexpr int bar_width = 24;

/// A line that wraps cannot be erased, so the bar must know where to stop.
int terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(std::string_view label)
    : label_(printable(label)),
      is_terminal_(isatty(STDERR_FILENO) != 0),
      next_draw_(Clock::now() + first_delay) {}

void Progress::update(double done, double total) {
  fraction_ = total > 0 ? std::clamp(done / total, 0.0, 1.0) : -1;
  if (is_terminal_ && Clock::now() >= next_draw_) draw();
}

void Progress::update(std::string_view label) {
  label_ = printable(label);
  update(0, 0);
}

void Progress::relabel(std::string_view label) {
  label_ = printable(label);
  fraction_ = -1;
  if (is_drawn_) draw();
}

void Progress::clear() {
  if (is_drawn_) std::fputs("\r\x1b[K", stderr);
  is_drawn_ = false;
}

void Progress::draw() {
  std::string line = label_;
  if (fraction_ >= 0) {
    const std::string filled(static_cast<std::size_t>(fraction_ * bar_width), '#');
    line = fmt::format("[{:{}}] {:3.0f}%  {}", filled, bar_width, 100 * fraction_, label_);
  }
  std::fputs(fmt::format("\r{:.{}}\x1b[K", line, terminal_width() - 1).c_str(), stderr);
  is_drawn_ = true;
  next_draw_ = Clock::now() + redraw_delay;
}

}  // namespace porthole::cli
