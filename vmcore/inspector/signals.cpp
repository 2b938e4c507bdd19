#include "inspector/signals.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <string>

namespace demovm {
namespace {

// Tools such as `timeout` send a signal twice at once, which is not impatience.
constexpr time_t patience_seconds = 2;

// A handler has no other way to find its object.
std::atomic<Signals*> installed = nullptr;

uint64_t bit(int signal) { return uint64_t{1} << signal; }

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

std::optional<int> signal_named(std::string_view name) {
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM, SIGURG,
                           SIGXCPU, SIGVTALRM, SIGPROF, SIGWINCH, SIGIO, SIGPWR}) {
    if (name == std::string("SIG") + sigabbrev_np(signal)) return signal;
  }
  return std::nullopt;
}

Signals::Signals(std::function<void()> wake) : wake_(std::move(wake)) { installed = this; }

Signals::~Signals() {
  for (const Route& route : routes_) sigaction(route.signal, &route.previous, nullptr);
  installed = nullptr;
}

void Signals::on(int signal, std::function<void()> action) {
  if (std::ranges::count(routes_, signal, &Route::signal) != 0) return;
  Route& route = routes_.emplace_back(Route{signal, std::move(action), {}});
  struct sigaction handler{};
  handler.sa_handler = handle;
  handler.sa_flags = SA_RESTART;
  sigaction(signal, &handler, &route.previous);
}

void Signals::before_dying_of(int signal, const std::function<void()>& action) {
  struct sigaction current{};
  sigaction(signal, nullptr, &current);
  // It is ignored, as under nohup, or it has been given another meaning.
  if (current.sa_handler != SIG_DFL) return;
  fatal_ |= bit(signal);
  on(signal, [signal, action] {
    action();
    die_of(signal);
  });
}

void Signals::handle(int signal) {
  const int saved_errno = errno;
  Signals& self = *installed;
  if ((self.fatal_ & bit(signal)) != 0) {
    const time_t now = std::time(nullptr);
    time_t first = 0;
    const bool repeated = !self.first_fatal_time_.compare_exchange_strong(first, now);
    if (repeated && now - first > patience_seconds) die_of(signal);
  }
  self.pending_ |= bit(signal);
  self.wake_();
  errno = saved_errno;
}

void Signals::run_actions() {
  const uint64_t pending = pending_.exchange(0);
  for (const Route& route : routes_) {
    if ((pending & bit(route.signal)) != 0) route.action();
  }
}

}  // namespace demovm
