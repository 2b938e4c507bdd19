#include "blocked_signals.h"

#include <array>
#include <ctime>

namespace porthole {
namespace {

constexpr std::array write_signals = {SIGPIPE, SIGXFSZ};

sigset_t write_signals_except(const sigset_t& excepted) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : write_signals) {
    if (sigismember(&excepted, signal) == 0) sigaddset(&set, signal);
  }
  return set;
}

}  // namespace

SurvivableWrites::SurvivableWrites() : blocked_(write_signals_except({})) {
  sigpending(&already_pending_);
}

SurvivableWrites::~SurvivableWrites() {
  const sigset_t ours = write_signals_except(already_pending_);
  const timespec no_wait{};
  while (sigtimedwait(&ours, nullptr, &no_wait) > 0) continue;
}

}  // namespace porthole
