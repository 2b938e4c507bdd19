// Keeps signals from the calling thread for a while, and leaves the host's handlers alone.
#pragma once

#include <csignal>

namespace porthole {

class BlockedSignals {
 public:
  explicit BlockedSignals(const sigset_t& signals) {
    pthread_sigmask(SIG_BLOCK, &signals, &previous_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

/// While one lives, a write to a closed pipe, or past the limit on file size, only fails. It would
/// otherwise raise a signal that ends the host.
class SurvivableWrites {
 public:
  SurvivableWrites();
  ~SurvivableWrites();

 private:
  BlockedSignals blocked_;
  sigset_t already_pending_{};
};

}  // namespace porthole
