#include "interrupter.h"

#include <unistd.h>

#include <mutex>

namespace porthole::lua {
namespace {

/// Few programs use it, and one that arrives late, as after an exec, is ignored.
constexpr int interrupt_signal = SIGURG;
/// While an interrupt is pending, Lua is probably blocked in C, where more signals do no good.
/// After this long, though, C code may have replaced our hook.
constexpr std::chrono::milliseconds patience{100};

// A signal handler has no other way to find its context.
thread_local std::atomic<Interrupter*> first_on_thread = nullptr;
struct sigaction earlier_action;

}  // namespace

Interrupter::Interrupter(const Global& global, Threads& threads)
    : global_(global), threads_(threads), next_on_thread_(first_on_thread.load()) {
  first_on_thread = this;
}

Interrupter::~Interrupter() {
  for (auto* link = &first_on_thread; *link != nullptr; link = &link->load()->next_on_thread_) {
    if (*link != this) continue;
    *link = next_on_thread_.load();
    return;
  }
}

void Interrupter::enable() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(interrupt_signal, &action, &earlier_action);
  });
  thread_id_ = gettid();
}

void Interrupter::interrupt() {
  const Clock::time_point now = Clock::now();
  const bool after_a_while = now - last_signal_.load() > patience;
  if (pending_.exchange(true) && !after_a_while) return;
  if (after_a_while) reach_ = Threads::Reach::All;
  last_signal_ = now;
  tgkill(getpid(), thread_id_, interrupt_signal);
}

void Interrupter::interrupt_self() noexcept {
  pending_ = true;
  threads_.arm();
}

void Interrupter::repeat_if_pending() noexcept {
  if (pending_) threads_.arm();
}

void Interrupter::on_signal(int signal, siginfo_t* info, void* context) {
  for (Interrupter* each = first_on_thread; each != nullptr; each = each->next_on_thread_) {
    if (!each->pending_) continue;
    each->collecting_ = each->global_.is_collecting();
    const Threads::Reach reach = each->reach_;
    each->threads_.arm(reach);
    if (reach == Threads::Reach::Awake) continue;
    // However long that took, the program gets its turn before the next.
    each->last_signal_ = Clock::now();
    each->reach_ = Threads::Reach::Awake;
  }
  // It may have been meant for both, since equal signals merge.
  if (earlier_action.sa_handler == SIG_DFL || earlier_action.sa_handler == SIG_IGN) return;
  if ((earlier_action.sa_flags & SA_SIGINFO) != 0) {
    earlier_action.sa_sigaction(signal, info, context);
  } else {
    earlier_action.sa_handler(signal);
  }
}

}  // namespace porthole::lua
