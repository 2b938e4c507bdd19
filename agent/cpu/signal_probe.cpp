#include "cpu/signal_probe.h"

#include <ucontext.h>

#include <cerrno>
#include <mutex>
#include <stdexcept>
#include <string>
#include <system_error>

namespace porthole {
namespace {

#if defined(__linux__) && defined(__x86_64__)
constexpr bool is_supported = true;

Registers registers_in(const void* context) {
  const auto value = [context](int name) {
    return static_cast<std::uint64_t>(
        static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[name]);
  };
  return {.pc = value(REG_RIP), .sp = value(REG_RSP), .fp = value(REG_RBP)};
}
#else
constexpr bool is_supported = false;

Registers registers_in(const void*) { return {}; }
#endif

// Handlers belong to the process and are given no argument of ours, so these have to be global.
struct Installation {
  int probes = 0;
  struct sigaction hosts{};
};
std::mutex installations_mutex;
std::array<Installation, NSIG> installations;
// Any other model of thread-local storage may allocate on first use, which a handler must not.
__attribute__((tls_model("initial-exec"))) thread_local std::atomic<SignalProbe*> first_on_thread;

StackBounds this_threads_stack() {
  pthread_attr_t attributes;
  if (const int error = pthread_getattr_np(pthread_self(), &attributes)) {
    throw std::system_error(error, std::generic_category(), "Cannot find this thread's stack");
  }
  void* low = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<std::uint64_t>(low), reinterpret_cast<std::uint64_t>(low) + size};
}

bool is_blocked(int signal) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  return sigismember(&blocked, signal) == 1;
}

/// Lets in any signal of ours that is still on its way, since by default it would end the process.
void receive_waiting(int signal) {
  sigset_t only;
  sigset_t before;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, &before);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void pass_on(const struct sigaction& action, int signal, siginfo_t* info, void* context) {
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return;
  if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(signal, info, context);
  } else {
    action.sa_handler(signal);
  }
}

}  // namespace

SignalProbe::SignalProbe(int signal, Look look) : signal_(signal), look_(std::move(look)) {
  if (!is_supported) throw std::runtime_error("Machine code can be sampled only on Linux x86-64");
  const std::string refusal = "Cannot sample with signal " + std::to_string(signal);
  if (signal <= 0 || signal >= NSIG) throw std::invalid_argument(refusal + ": there is none");
  if (is_blocked(signal)) throw std::runtime_error(refusal + ": the VM's thread blocks it");
  bounds_ = this_threads_stack();

  const std::scoped_lock lock(installations_mutex);
  Installation& installation = installations.at(signal);
  struct sigaction ours{};
  ours.sa_sigaction = on_signal;
  ours.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
  // In two calls, so that the host's handler is on record before ours can run.
  if (installation.probes == 0 && (sigaction(signal, nullptr, &installation.hosts) != 0 ||
                                   sigaction(signal, &ours, nullptr) != 0)) {
    throw std::system_error(errno, std::generic_category(), refusal);
  }
  ++installation.probes;
  next_on_thread_ = first_on_thread.load();
  first_on_thread = this;
}

SignalProbe::~SignalProbe() {
  std::atomic<SignalProbe*>* link = &first_on_thread;
  while (*link != this) link = &link->load()->next_on_thread_;
  *link = next_on_thread_.load();
  receive_waiting(signal_);

  const std::scoped_lock lock(installations_mutex);
  Installation& installation = installations.at(signal_);
  if (--installation.probes == 0) sigaction(signal_, &installation.hosts, nullptr);
}

void SignalProbe::request() noexcept {
  is_pending_.store(true, std::memory_order_release);
  if (pthread_sigqueue(thread_, signal_, {.sival_ptr = &installations}) != 0) is_pending_ = false;
}

void SignalProbe::on_signal(int signal, siginfo_t* info, void* context) {
  const int saved_errno = errno;
  // Signals that are sent close together arrive as one, so each serves every probe that waits.
  for (SignalProbe* probe = first_on_thread; probe != nullptr; probe = probe->next_on_thread_) {
    if (probe->signal_ != signal || !probe->is_pending()) continue;
    probe->look_(registers_in(context), probe->bounds_);
    probe->is_pending_.store(false, std::memory_order_release);
  }
  errno = saved_errno;
  const bool is_ours = info->si_code == SI_QUEUE && info->si_value.sival_ptr == &installations;
  if (!is_ours) pass_on(installations[signal].hosts, signal, info, context);
}

}  // namespace porthole
