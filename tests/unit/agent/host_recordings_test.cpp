// The files that a host writes for itself, when the place that they go to fails.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "agent/fake_vm.h"
#include "agent/saved_files.h"
#include "server/socket.h"

namespace porthole::test {
namespace {

namespace fs = std::filesystem;

/// Each kind of file, written on the host's own thread.
struct FileTest {
  void write(const std::string& to) {
    Agent& agent = *vm.agent;
    if (kind == "tick log") agent.log_ticks({.path = to})->stop();
    if (kind == "snapshot") agent.take_snapshot()->save(to);
    if (kind == "timeline") agent.record_allocations()->profile()->save(to);
    if (kind == "heap profile") agent.record_heap_samples()->profile()->save(to);
    if (kind == "CPU profile") agent.record_cpu()->profile()->save(to);
  }

  const std::string kind =
      GENERATE("snapshot", "timeline", "heap profile", "CPU profile", "tick log");
  FakeVm vm;
  const TemporaryFolder folder;
  const std::string path = folder.path / "file";
};

bool is_blocked_or_pending(int signal) {
  sigset_t blocked;
  sigset_t pending;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  sigpending(&pending);
  return sigismember(&blocked, signal) == 1 || sigismember(&pending, signal) == 1;
}

TEST_CASE_METHOD(FileTest, "a file is its owner's alone") {
  const mode_t mask = umask(0);
  if (GENERATE(false, true)) std::ofstream(path) << "earlier, and open to all";
  write(path);
  umask(mask);
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE_METHOD(FileTest, "a full disk is an error that names the file and the cause") {
  CHECK_THROWS_WITH(write("/dev/full"), Contains("/dev/full: No space left"));
}

TEST_CASE_METHOD(FileTest, "a limit on file size is an error, not a signal") {
  std::ofstream(path) << "earlier";
  rlimit original{};
  getrlimit(RLIMIT_FSIZE, &original);
  const rlimit low{10, original.rlim_max};
  std::string error;
  setrlimit(RLIMIT_FSIZE, &low);
  try {
    write(path);
  } catch (const std::system_error& failure) {
    error = failure.what();
  }
  setrlimit(RLIMIT_FSIZE, &original);
  CHECK_THAT(error, Contains("File too large"));
  CHECK_FALSE(is_blocked_or_pending(SIGXFSZ));
  if (kind != "tick log") CHECK(read_file(path) == "earlier");
  CHECK(std::distance(fs::directory_iterator(folder.path), {}) == 1);
}

TEST_CASE("a pipe whose reader has left is an error, not a signal") {
  FakeVm vm;
  vm.heap.fill(10'000);
  const TemporaryFolder folder;
  const std::string path = folder.path / "pipe";
  REQUIRE(mkfifo(path.c_str(), S_IRWXU) == 0);
  // The snapshot is more than the pipe holds, so it is still being written when the reader leaves.
  const std::jthread reader([&] { Descriptor(open(path.c_str(), O_RDONLY)); });
  CHECK_THROWS_WITH(vm.agent->take_snapshot()->save(path), Contains("Broken pipe"));
  CHECK_FALSE(is_blocked_or_pending(SIGPIPE));
}

TEST_CASE("a profile that could not be saved is never saved in part") {
  FakeVm vm;
  const TemporaryFolder folder;
  const auto profile =
      GENERATE(true, false) ? vm.agent->take_snapshot() : vm.agent->record_cpu()->profile();
  CHECK_THROWS_WITH(profile->save(folder.path / "no/folder"), Contains("No such file"));
  SECTION("it is whole if no file could be made") {
    profile->save(folder.path / "whole");
    CHECK_NOTHROW(parse_recording(read_file(folder.path / "whole")));
  }
  SECTION("it is refused once a write has failed") {
    CHECK_THROWS(profile->save("/dev/full"));
    CHECK_THROWS_WITH(profile->save(folder.path / "rest"), Contains("read before"));
    CHECK(fs::is_empty(folder.path));
  }
}

}  // namespace
}  // namespace porthole::test
