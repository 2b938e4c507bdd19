#include "interrupter.h"

#include <unistd.h>

#include <mutex>
#include <utility>

namespace porthole::lua {
namespace {

/// Few programs use it, and one that arrives late, as after an exec, is ignored.
constexpr int interrupt_signal = SIGURG;
/// While an interrupt is pending, Lua is probably blocked in C, where more signals do no good.
/// After this long, though, C code may have replaced our hook.
constexpr std::chrono::milliseconds patience{100};

// A signal handler has no other way to find its context. Under the default model, reading this
// from a loaded module may call malloc.
[[gnu::tls_model("initial-exec")]] thread_local std::atomic<Interrupter*> first_on_thread = nullptr;

/// The signal's action belongs to the process, and so to all its states together.
struct {
  std::mutex mutex;
  struct sigaction earlier{};
  std::size_t users = 0;
  bool is_installed = false;
} handler;

}  // namespace

Interrupter::Interrupter(const Global& global, Threads& threads)
    : global_(global), threads_(threads), next_on_thread_(first_on_thread.load()) {
  first_on_thread = this;
}

Interrupter::~Interrupter() {
  for (auto* link = &first_on_thread; *link != nullptr; link = &link->load()->next_on_thread_) {
    if (*link != this) continue;
    *link = next_on_thread_.load();
    break;
  }
  if (thread_id_ == 0) return;
  const std::scoped_lock lock(handler.mutex);
  struct sigaction current{};
  sigaction(interrupt_signal, nullptr, &current);
  // A handler that came after ours may go on calling it.
  if (--handler.users > 0 || current.sa_sigaction != on_signal) return;
  sigaction(interrupt_signal, &handler.earlier, nullptr);
  handler.is_installed = false;
}

void Interrupter::enable() {
  if (thread_id_.exchange(gettid()) != 0) return;
  const std::scoped_lock lock(handler.mutex);
  ++handler.users;
  if (std::exchange(handler.is_installed, true)) return;
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  // Go, which uses this signal itself, ends a process whose handler is on the wrong stack.
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  sigaction(interrupt_signal, &action, &handler.earlier);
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
  const struct sigaction& earlier = handler.earlier;
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) return;
  if ((earlier.sa_flags & SA_SIGINFO) != 0) {
    earlier.sa_sigaction(signal, info, context);
  } else {
    earlier.sa_handler(signal);
  }
}

}  // namespace porthole::lua
