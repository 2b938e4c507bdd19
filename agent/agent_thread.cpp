// A new thread inherits its creator's signal mask, so the creator blocks all for a moment.
#include "agent_thread.h"

#include <pthread.h>

#include "blocked_signals.h"

namespace porthole {

std::thread start_thread(const char* name, std::function<void()> body) {
  sigset_t all;
  sigfillset(&all);
  const BlockedSignals blocked(all);
  return std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    body();
  });
}

}  // namespace porthole
