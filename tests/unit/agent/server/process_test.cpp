// The agent as a guest in its host's process: signals, descriptors and fork.
#include <fcntl.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>

#include "agent/fake_vm.h"
#include "agent/server/raw_client.h"
#include "forking.h"
#include "session/failure.h"

namespace porthole::test {
namespace {

namespace fs = std::filesystem;

/// It asks /proc, because the descriptors themselves are the I/O thread's to touch.
std::set<fs::path> open_sockets() {
  std::set<fs::path> sockets;
  for (const auto& descriptor : fs::directory_iterator("/proc/self/fd")) {
    if (descriptor.is_socket()) sockets.insert(descriptor.path().filename());
  }
  return sockets;
}

std::string field(const fs::path& file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) return line.substr(key.size() + 2);
  }
  return {};
}

struct ProcessTest {
  ProcessTest() {
    client.upgrade();
    client.check_served();
  }

  std::set<fs::path> sockets_before = open_sockets();
  FakeVm vm;
  std::string url = vm.agent->listen({.address = "0"}).url;
  RawClient client{*vm.agent, url};
};

TEST_CASE("the host's signal handling is left as it was found") {
  std::thread([] {}).join();  // The C library sets up signals of its own for a first thread.
  const auto handling = [] {
    const char* self = "/proc/thread-self/status";
    return field(self, "SigCgt") + field(self, "SigIgn") + field(self, "SigBlk");
  };
  const std::string before = handling();
  const ProcessTest process;
  CHECK(handling() == before);

  std::vector<std::uint64_t> masks;
  while (masks.size() < 2) {  // A thread names itself once it runs.
    masks.clear();
    for (const auto& task : fs::directory_iterator("/proc/self/task")) {
      if (!field(task.path() / "status", "Name").starts_with("porthole-")) continue;
      masks.push_back(std::stoull(field(task.path() / "status", "SigBlk"), nullptr, 16));
    }
  }
  for (const std::uint64_t blocked : masks) {
    for (const int signal : {SIGINT, SIGTERM, SIGPIPE, SIGPROF, SIGUSR1, SIGCHLD}) {
      CHECK((blocked >> (signal - 1) & 1) == 1);
    }
  }
}

TEST_CASE_METHOD(ProcessTest, "no socket survives an exec") {
  CHECK(open_sockets().size() == sockets_before.size() + 3);
  for (const fs::path& socket : open_sockets()) {
    const int flags = std::stoi(field("/proc/self/fdinfo" / socket, "flags"), nullptr, 8);
    CHECK((sockets_before.contains(socket) || (flags & O_CLOEXEC) != 0));
  }
}

TEST_CASE_METHOD(ProcessTest, "a forked child has no part in its parent's clients") {
  client.send(request(2, "Profiler.enable"));
  client.send(request(3, "Profiler.setSamplingInterval", R"("interval":1000000000)"));
  client.send(request(4, "Profiler.start"));
  for (int replies = 0; replies < 3; ++replies) client.receive();
  CHECK(holds_in_child([&] {
    const bool only_the_tests_socket = open_sockets().size() == sockets_before.size() + 1;
    vm.agent->console({});
    vm.agent->safepoint();
    const bool alone = vm.agent->wait_for_disconnect() && !vm.agent->listening();
    vm.agent.reset();
    return only_the_tests_socket && alone;
  }));
  client.check_served();
  RawClient(*vm.agent, url).upgrade();
}

TEST_CASE("a forked child does not go on recording for its parent's clients") {
  struct Interrupts final : InterruptHost {
    void interrupt() override { wanted = true; }
    std::atomic<bool> wanted = false;
  } interrupts;
  FakeVm vm;
  vm.agent.emplace(Host{&vm.heap, &vm.stack, &vm, &vm, &interrupts});
  vm.define("object");
  TestClient client(*vm.agent);
  client.object("object");
  client.call(GENERATE("HeapProfiler.startTrackingHeapObjects", "HeapProfiler.startSampling",
                       "HeapProfiler.takeHeapSnapshot"));
  CHECK(holds_in_child([&] {
    interrupts.wanted = false;
    vm.heap.allocate(Address{64}, "large", Limits::mib);
    vm.heap.free(Address{64});
    if (interrupts.wanted) vm.agent->safepoint();
    return vm.heap.observer == nullptr && vm.handles == 0;
  }));
  CHECK(vm.heap.observer != nullptr);
  vm.agent.reset();
}

TEST_CASE("when a client's own code forks, only the parent answers and runs what waits") {
  FakeVm vm;
  pid_t child = -1;
  int runs = 0;
  vm.programs["fork"] = [&](const RunOptions&) {
    child = fork_when_quiet();
    return Completion{};
  };
  vm.programs["count"] = [&](const RunOptions&) {
    return Completion{.value = Value::of_number(++runs)};
  };
  TestClient client(*vm.agent);
  TestClient other(*vm.agent);
  client.call("HeapProfiler.startSampling");
  client.send("Runtime.evaluate", member("expression", "fork"));
  client.send("Runtime.evaluate", member("expression", "count"));
  other.send("Runtime.evaluate", member("expression", "count"));
  vm.agent->safepoint();
  client.read();
  if (child == 0) _exit(runs == 0 && client.replies.empty() && vm.heap.observer == nullptr ? 0 : 1);
  CHECK(succeeds(child));
  CHECK(runs == 2);
  CHECK(client.replies.size() == 2);
}

// ThreadSanitizer does not let the child of a threaded process start a thread.
#ifndef __SANITIZE_THREAD__
TEST_CASE("a host's own timeline goes on in a forked child, within its limits") {
  FakeVm vm;
  bool has_ended = false;
  vm.agent.emplace(Host{&vm.heap, &vm.stack}, AgentOptions{.recording_limits = {.stacks = 8},
                                                           .log = [&](auto) { has_ended = true; }});
  const auto timeline = vm.agent->record_allocations();
  CHECK(holds_in_child([&] {
    while (vm.stack.depth() < 10) vm.stack.push("deeper");
    vm.heap.fill(1);
    serve_until(*vm.agent, [&] { return has_ended; });
    return true;
  }));
}

TEST_CASE("a host may exit in mid-stream without destroying its agent") {
  std::fflush(nullptr);
  CHECK(holds_in_child([]() -> bool {
    ProcessTest process;
    process.vm.heap.fill(50'000);
    process.client.send(request(2, "Profiler.enable"));
    process.client.send(request(3, "Profiler.start"));
    process.client.send(request(4, "HeapProfiler.takeHeapSnapshot"));
    while (at(process.client.receive().payload, "method") == "(none)") continue;
    std::exit(0);
  }));
}
#endif

TEST_CASE("a log line is inert, and neither its sink nor a closed stderr can end the host") {
  std::string logged;
  safe_log([&](std::string_view line) { logged = line; })("\x1b[2J\nnamed é");
  CHECK(logged == R"(\u001b[2J\nnamed é)");
  CHECK(holds_in_child([] {
    safe_log([](std::string_view) { throw 0; })("lost");
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0 || close(ends[0]) != 0) return false;
    dup2(ends[1], STDERR_FILENO);
    safe_log({})("lost");
    return std::ferror(stderr) != 0;
  }));
}

TEST_CASE_METHOD(ProcessTest,
                 "with no descriptor to spare, a new client waits and old ones go on") {
  rlimit original{};
  getrlimit(RLIMIT_NOFILE, &original);
  const rlimit low{256, original.rlim_max};
  setrlimit(RLIMIT_NOFILE, &low);
  const std::shared_ptr<void> restore(nullptr, [&](void*) { setrlimit(RLIMIT_NOFILE, &original); });
  std::vector<Descriptor> hoard;
  while (Descriptor spare{dup(STDERR_FILENO)}) hoard.push_back(std::move(spare));
  hoard.pop_back();

  RawClient late(*vm.agent, url);
  serve_until(*vm.agent, [&] { return !vm.log().empty(); });
  client.check_served();
  hoard.clear();
  late.upgrade();
  late.check_served();
  CHECK(vm.log() == "Cannot accept a client for now: Too many open files\n");
}

}  // namespace
}  // namespace porthole::test
