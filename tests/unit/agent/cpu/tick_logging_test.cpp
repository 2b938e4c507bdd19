#include "cpu/tick_logging.h"

#include <catch2/catch.hpp>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <thread>

#include "agent/model_vm.h"
#include "forking.h"
#include "formats/tick_log_reader.h"
#include "instruments.h"

namespace porthole::test {
namespace {

using namespace std::chrono_literals;
namespace tick_log = formats::tick_log;
using Lines = std::vector<std::string>;

struct LoggedModel {
  ~LoggedModel() { std::filesystem::remove(path); }

  std::unique_ptr<TickLog> start(TickLogOptions options = {}) {
    if (options.path.empty()) options.path = path;
    options.interval = 1h;
    return instruments.log_ticks(options);
  }

  void tick(VmState state = VmState::Running) {
    const CpuSampler::StateScope scope(instruments.cpu(), state);
    instruments.cpu().tick(time_us += std::chrono::microseconds(1h).count());
    instruments.cpu().take_samples();
  }

  std::string text() const { return (std::ostringstream() << std::ifstream(path).rdbuf()).str(); }

  /// Each tick's state or producer's size, and its stack. It throws for an address with no name.
  Lines stacks() const {
    const std::string log = text();
    formats::MemorySource source(log);
    tick_log::Reader reader(source, [](auto, std::string_view what) { FAIL(what); });
    std::map<tick_log::Pc, std::string> names;
    Lines lines;
    const auto add = [&](std::uint64_t number, std::span<const tick_log::Pc> stack) {
      lines.push_back(std::to_string(number));
      for (const tick_log::Pc pc : stack) lines.back() += ' ' + names.at(pc);
    };
    while (const auto row = reader.next()) {
      if (const auto* code = std::get_if<tick_log::CodeCreation>(&*row)) {
        CHECK(names.emplace(code->start, tick_log::split_name(code->name).function_name).second);
      } else if (const auto* tick = std::get_if<tick_log::Tick>(&*row)) {
        add(static_cast<std::uint64_t>(tick->state), tick->stack);
      } else if (const auto* producer = std::get_if<tick_log::Producer>(&*row)) {
        add(producer->bytes, producer->stack);
      }
    }
    return lines;
  }

  std::string path = std::filesystem::temp_directory_path() / ("ticks-" + std::to_string(getpid()));
  std::int64_t time_us = monotonic_us();
  ModelStack vm;
  ModelHeap heap;
  Instruments instruments{{.heap = &heap, .stack = &vm},
                          {.recording_limits = {.heap_samples = 10}}};
};

}  // namespace

TEST_CASE_METHOD(LoggedModel, "each log names every function before its first tick") {
  vm.push("main");
  for (int round = 0; round < 2; ++round) {
    const auto log = start();
    vm.push("a,b\nc");
    tick();
    tick(VmState::Collecting);
    tick(VmState::Idle);
    vm.pop();
    tick();
    log->stop();
    tick();
    CHECK(stacks() == Lines{"0 a,b\nc main", "1 (garbage collector)", "8 (idle)", "0 main"});
  }
}

TEST_CASE_METHOD(LoggedModel, "a log marks where it cut a deep stack, and where there was none") {
  auto log = start();
  tick();
  for (int i = 0; i < 5000; ++i) vm.push("f");
  tick();
  log.reset();
  CHECK(stacks().at(0) == "0 (program)");
  CHECK_THAT(stacks().at(1), Catch::EndsWith(" f f (truncated)"));
  CHECK(vm.frames_walked < 2000);
}

TEST_CASE_METHOD(LoggedModel, "rows reach the file while the VM does nothing") {
  const auto log = start();
  tick(VmState::Idle);
  while (text().find("\ntick,") == std::string::npos) std::this_thread::sleep_for(10ms);
  CHECK(stacks() == Lines{"8 (idle)"});
}

TEST_CASE_METHOD(LoggedModel, "a log and a profile share the timer, and either may end first") {
  vm.push("main");
  auto log = start();
  auto recording = instruments.record_cpu({1h}, {});
  tick();
  recording.reset();
  tick();
  recording = instruments.record_cpu({1h}, {});
  log.reset();
  tick();
  CHECK(stacks() == Lines{"0 main", "0 main"});
  CHECK(recording->profile().samples.size() == 1);
}

TEST_CASE_METHOD(LoggedModel, "producers are the stacks of the objects that are still alive") {
  const auto log = start({.producers = true, .producer_interval = 1});
  heap.allocate(Address{0x100}, "Global", 64);
  vm.push("main");
  heap.allocate(Address{0x200}, "Temporary", 256);
  vm.push("leak");
  heap.allocate(Address{0x400}, "Kept", 128);
  heap.free(Address{0x200});
  log->stop();
  CHECK(stacks() == Lines{"64 (program)", "128 leak main"});
  CHECK(heap.observer == nullptr);
}

TEST_CASE_METHOD(LoggedModel, "producers that overflow are left out, and the ticks are kept") {
  const auto log = start({.producers = true, .producer_interval = 1});
  for (std::uintptr_t i = 1; i < 20; ++i) heap.allocate(Address{i * 64}, "Kept", 64);
  tick();
  CHECK_THROWS_WITH(log->stop(), Catch::Contains("limit on samples"));
  CHECK(stacks() == Lines{"0 (program)"});
}

TEST_CASE_METHOD(LoggedModel, "what keeps a log from being written is named") {
  using Catch::Contains;
  CHECK_THROWS_WITH(start({.path = path + "/no/folder"}), Contains("/no/folder: No such file"));
  CHECK_THROWS_WITH(start({.path = path + ".gz"}), Contains("TickLogOptions::gzip"));
  CHECK_THROWS_WITH(Instruments({}, {}).log_ticks({path}), Contains("call stack"));
  CHECK_THROWS_WITH(Instruments({.stack = &vm}, {}).log_ticks({.path = path, .producers = true}),
                    Contains("heap"));

  const auto log = start({.path = "/dev/full"});
  CHECK_THROWS_WITH(start(), Contains("already"));
  CHECK_THROWS_WITH(log->log_producers(), Contains("without producers"));
  CHECK_FALSE(std::filesystem::exists(path));
  CHECK_THROWS_WITH(log->stop(), Contains("No space left"));
}

// ThreadSanitizer does not let the child of a threaded process start a thread.
#ifndef __SANITIZE_THREAD__
TEST_CASE_METHOD(LoggedModel, "a forked child leaves its parent's log alone, and samples anew") {
  vm.push("parent");
  auto log = start();
  tick();
  CHECK(holds_in_child([&] {
    const auto recording = instruments.record_cpu({100us}, {});
    while (recording->profile().samples.empty()) std::this_thread::yield();
    log->stop();
    log.reset();
    return true;
  }));
  log->stop();
  CHECK(stacks() == Lines{"0 parent"});
}
#endif

}  // namespace porthole::test
