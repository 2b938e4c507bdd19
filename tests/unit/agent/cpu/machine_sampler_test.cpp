// Real signals, sent to a few instructions that stand in for generated code.
#include <porthole/code.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <set>
#include <thread>

#include "agent/stand_in_code.h"
#include "instruments.h"

#ifdef PORTHOLE_TESTS_MACHINE_CODE
namespace porthole::test {
namespace {

using namespace std::chrono_literals;
using Stacks = std::set<std::string>;

struct AssemblyVm final : CodeHost {
  int sampling_signal() override { return signal; }
  void observe(CodeObserver* new_observer) override { observer = new_observer; }

  void list_code(CodeObserver& to) override {
    const auto size = static_cast<std::uint32_t>(test_stub - test_function);
    const NoFrameRange function[] = {{0, 1, 0}, {1, 4, 8}, {size - 1, size, 0}};
    const NoFrameRange stub[] = {{0, 16, stub_return_address_at}};
    const CodeLine lines[] = {{0, 7}};
    to.on_code_creation({test_function, size, {"function"}, this, {}, function});
    to.on_code_creation({.start = test_stub,
                         .size = static_cast<std::size_t>(test_code_end - test_stub),
                         .function = {"stub"},
                         .no_frame = stub,
                         .lines = lines});
  }

  std::unique_ptr<CpuRecording> record() { return instruments.record_cpu({100us}, {}); }

  /// Runs until the stub has been sampled with its caller.
  formats::CpuProfile run_in(CpuRecording& recording);

  int signal = SIGUSR2;
  std::optional<std::uint32_t> stub_return_address_at = 0;
  CodeObserver* observer = nullptr;
  Instruments instruments{{.code = this}, {}};
};

Stacks stacks_in(const formats::CpuProfile& profile) {
  Stacks stacks;
  for (const auto& sample : profile.samples) {
    std::string stack;
    for (auto node = sample.node; node != 0; node = profile.nodes[node].parent) {
      stack += profile.frames[profile.nodes[node].frame].function_name + '<';
    }
    stacks.insert(stack);
  }
  stacks.erase("(program)<");
  stacks.erase("function<");
  return stacks;
}

formats::CpuProfile AssemblyVm::run_in(CpuRecording& recording) {
  while (stacks_in(recording.profile()).empty()) run_stand_in_code();
  return recording.profile();
}

/// Gives SIGUSR2 a handler of the host's own.
class HostsHandler {
 public:
  HostsHandler() : before_(std::signal(SIGUSR2, count)) { calls = 0; }
  ~HostsHandler() { std::signal(SIGUSR2, before_); }

  static bool is_installed() {
    struct sigaction now{};
    sigaction(SIGUSR2, nullptr, &now);
    return now.sa_handler == count;
  }

  static inline std::atomic<int> calls;

 private:
  static void count(int) { ++calls; }

  void (*before_)(int);
};

}  // namespace

TEST_CASE("machine code is sampled with its callers and lines") {
  AssemblyVm vm;
  const formats::CpuProfile profile = vm.run_in(*vm.record());
  CHECK(stacks_in(profile) == Stacks{"stub<function<"});
  CHECK(std::ranges::any_of(profile.nodes, [](const auto& node) {
    return node.lines.size() == 1 && node.lines[0].line == 7;
  }));
  CHECK(vm.observer == nullptr);
}

TEST_CASE("a sample is named by the code as it was, though it is replaced at once") {
  AssemblyVm vm;
  const auto recording = vm.record();
  for (int round = 0; round < 100 || stacks_in(recording->profile()).empty(); ++round) {
    run_stand_in_code();
    vm.observer->on_code_move(test_stub, test_code_end);
    vm.observer->on_code_creation({test_function, 16, {"never run"}});
    std::this_thread::sleep_for(200us);
    vm.observer->on_code_deletion(test_code_end);
    vm.list_code(*vm.observer);
  }
  CHECK(stacks_in(recording->profile()) == Stacks{"stub<function<"});
}

TEST_CASE("a sample that cannot be repaired is dropped and counted") {
  AssemblyVm vm;
  vm.stub_return_address_at.reset();
  const auto recording = vm.record();
  while (vm.instruments.cpu().dropped() < 3) run_stand_in_code();
  CHECK(stacks_in(recording->profile()).empty());
}

TEST_CASE("the host's handler gets the host's signals only, and comes back with the last VM") {
  const HostsHandler handler;
  AssemblyVm first;
  AssemblyVm second;
  CHECK(HostsHandler::is_installed());

  auto first_recording = first.record();
  auto second_recording = second.record();
  first.run_in(*first_recording);
  first_recording.reset();
  second.run_in(*second_recording);
  CHECK_FALSE(HostsHandler::is_installed());
  CHECK(HostsHandler::calls == 0);
  // One of the host's can merge with one of ours, as any two signals can.
  while (HostsHandler::calls == 0) std::raise(SIGUSR2);

  second_recording.reset();
  CHECK(HostsHandler::is_installed());
}

TEST_CASE("VMs on other threads are sampled within their own stacks") {
  std::array<Stacks, 2> found;
  {
    std::vector<std::jthread> threads;
    threads.reserve(found.size());
    for (Stacks& stacks : found) {
      threads.emplace_back([&stacks] {
        AssemblyVm vm;
        stacks = stacks_in(vm.run_in(*vm.record()));
      });
    }
  }
  for (const Stacks& stacks : found) CHECK(stacks == Stacks{"stub<function<"});
}

TEST_CASE("a signal that cannot be used is refused, and a blocked one is not left waiting") {
  AssemblyVm vm;
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR2);
  auto recording = vm.record();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  for (sigset_t waiting{}; sigismember(&waiting, SIGUSR2) == 0;) sigpending(&waiting);
  recording.reset();
  CHECK_THROWS_WITH(vm.record(), Catch::Contains("blocks it"));
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);  // A waiting one would now end the process.

  vm.signal = GENERATE(0, SIGKILL, 1000);
  CHECK_THROWS_WITH(vm.record(), Catch::Contains("Cannot sample with signal"));
}

}  // namespace porthole::test

#endif
