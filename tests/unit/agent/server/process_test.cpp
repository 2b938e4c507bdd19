// The agent as a guest in its host's process: signals, descriptors and fork.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <set>

#include "agent/fake_vm.h"
#include "agent/server/raw_client.h"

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
  client.send(request(3, "Profiler.start"));
  client.receive();
  client.receive();
  const pid_t child = fork();
  if (child == 0) {
    const bool only_the_tests_socket = open_sockets().size() == sockets_before.size() + 1;
    vm.agent->console({});
    vm.agent->safepoint();
    const bool alone = vm.agent->wait_for_disconnect() && !vm.agent->listening();
    vm.agent.reset();
    _exit(only_the_tests_socket && alone ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  client.check_served();
  RawClient(*vm.agent, url).upgrade();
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
