#include "shell/sleeper.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace demovm {

Sleeper::Sleeper() : event_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (event_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
}

Sleeper::~Sleeper() { close(event_); }

void Sleeper::wake() const {
  const int interrupted_errno = errno;
  eventfd_write(event_, 1);
  errno = interrupted_errno;
}

void Sleeper::sleep_until(std::optional<Clock::time_point> deadline) const {
  // ppoll, because poll's whole milliseconds would make a 1 ms timer take up to two.
  timespec timeout{};
  if (deadline) {
    const std::chrono::nanoseconds left = std::max(*deadline - Clock::now(), Clock::duration{});
    timeout = {left.count() / std::nano::den, left.count() % std::nano::den};
  }
  pollfd watched{event_, POLLIN};
  if (ppoll(&watched, 1, deadline ? &timeout : nullptr, nullptr) > 0) {
    eventfd_t wakes = 0;
    eventfd_read(event_, &wakes);
  }
}

}  // namespace demovm
