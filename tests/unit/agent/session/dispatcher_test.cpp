// Whose request runs when: nested safepoints, termination, timers and waits.
#include <filesystem>

#include "agent/fake_vm.h"
#include "agent/test_client.h"
#include "session/doorbell.h"
#include "session/timers.h"

namespace porthole::test {
namespace {

using namespace std::chrono_literals;

const char* const spin = R"("expression":"spin")";
const char* const one = R"("expression":"1")";

struct DispatcherTest {
  FakeVm vm;
  TestClient first{*vm.agent};
  TestClient second{*vm.agent};
};

std::ptrdiff_t entries_in(const char* folder) {
  return std::distance(std::filesystem::directory_iterator(folder), {});
}

TEST_CASE("an agent with no client has no thread and no descriptor") {
  const auto threads = entries_in("/proc/self/task");
  const auto descriptors = entries_in("/proc/self/fd");
  FakeVm vm;
  vm.agent->console({});
  vm.agent->safepoint();
  CHECK(entries_in("/proc/self/task") <= threads);
  CHECK(entries_in("/proc/self/fd") == descriptors);
}

TEST_CASE_METHOD(DispatcherTest, "a client can stop its own loop, and otherwise keeps its order") {
  first.send("Runtime.evaluate", spin);
  first.send("Runtime.evaluate", one);
  first.send("Runtime.terminateExecution");
  CHECK(first.reply() == R"({"id":3,"result":{}})");
  CHECK(at(first.reply(), "error.message") == "Execution was terminated");
  CHECK(at(first.reply(), "result.result.value") == "1");
}

TEST_CASE_METHOD(DispatcherTest, "others are served, come and go during a long evaluation") {
  std::optional<TestClient> third;
  vm.define("o");
  first.send("Runtime.evaluate", spin);
  second.send("Runtime.evaluate", R"("expression":"o")");
  vm.while_spinning = [&] {
    if (vm.handles == 1) second.connection.reset();
    if (second.connection || vm.handles == 1 || third) return;
    first.connection.reset();
    third.emplace(*vm.agent).send("Runtime.terminateExecution");
  };
  vm.agent->safepoint();
  CHECK(third->reply() == R"({"id":1,"result":{}})");
}

TEST_CASE_METHOD(DispatcherTest, "a timeout ends its own evaluation, not one nested in it") {
  vm.programs["slow"] = [&](const RunOptions&) {
    for (int turn = 0; turn < 30; ++turn) {
      std::this_thread::sleep_for(2ms);
      vm.agent->safepoint();
    }
    return Completion{vm.terminating ? Outcome::Terminated : Outcome::Returned};
  };
  first.send("Runtime.evaluate", std::string(spin) + R"(,"timeout":40)");
  second.send("Runtime.evaluate", R"("expression":"slow")");
  CHECK(at(first.reply(), "error.message") == "Execution was terminated");
  CHECK(at(second.reply(), "result.result.type") == "undefined");
}

TEST_CASE_METHOD(DispatcherTest, "a client ends its own loop first, and another's if it insists") {
  const bool insists = GENERATE(false, true);
  int turns = 0;
  vm.programs["inner"] = [&](const RunOptions&) {
    first.send("Runtime.terminateExecution");
    vm.while_spinning = [&] {
      first.read();
      if (!first.replies.empty() && ++turns == 100)
        (insists ? first : second).send("Runtime.terminateExecution");
    };
    return vm.spin();
  };
  first.send("Runtime.evaluate", spin);
  second.send("Runtime.evaluate", R"("expression":"inner")");
  vm.agent->safepoint();
  CHECK(turns >= 100);
  for (TestClient* client : {&first, &second}) {
    client->read();
    CHECK(at(client->replies.back(), "error.message") == "Execution was terminated");
  }
}

TEST_CASE_METHOD(DispatcherTest, "stopping one's own loop twice does not end the program") {
  first.send("Runtime.evaluate", spin);
  first.send("Runtime.terminateExecution");
  first.send("Runtime.terminateExecution");
  for (int replies = 0; replies < 3; ++replies) first.reply();
  CHECK_FALSE(vm.terminating);
}

TEST_CASE_METHOD(DispatcherTest, "the program's own loop can be terminated") {
  first.send("Runtime.terminateExecution");
  CHECK(vm.spin().outcome == Outcome::Terminated);
}

TEST_CASE_METHOD(DispatcherTest, "a host's exception is the client's error") {
  vm.programs["big"] = [](const RunOptions&) -> Completion { throw std::bad_alloc(); };
  CHECK(first.error("Runtime.evaluate", member("expression", "big")) ==
        "Out of memory during Runtime.evaluate");
  CHECK_THAT(vm.log(), Contains("Out of memory"));
  vm.programs["odd"] = [](const RunOptions&) -> Completion { throw 7; };
  CHECK_THAT(first.error("Runtime.evaluate", member("expression", "odd")), Contains("of its own"));
  CHECK(at(first.evaluate("1"), "value") == "1");
}

TEST_CASE_METHOD(DispatcherTest, "a flood is answered in order and does not starve another") {
  for (int i = 0; i < 500; ++i) first.send("Runtime.evaluate", one);
  second.evaluate("1");
  first.read();
  CHECK(first.replies.size() < 500);
  for (int id = 1; id <= 500; ++id) REQUIRE(at(first.reply(), "id") == std::to_string(id));
}

TEST_CASE_METHOD(DispatcherTest, "what a client sent before it left still runs") {
  first.send("Runtime.runIfWaitingForDebugger");
  first.connection.reset();
  CHECK(vm.agent->wait_for_debugger());
}

TEST_CASE_METHOD(DispatcherTest, "waits end when they should, or when broken off") {
  vm.agent->stop_waiting();
  CHECK_FALSE(vm.agent->wait_for_debugger());
  first.call("Runtime.enable");
  {
    const std::jthread breaker([&] { vm.agent->stop_waiting(); });
    CHECK_FALSE(vm.agent->wait_for_disconnect());
  }
  first.read();
  CHECK(at(first.events.at(1), "method") == "Runtime.executionContextDestroyed");
  const std::jthread leaver([&] {
    first.connection.reset();
    second.connection.reset();
  });
  CHECK(vm.agent->wait_for_disconnect());
}

TEST_CASE_METHOD(DispatcherTest, "a connection may outlive its agent") {
  vm.define("o");
  first.object("o");
  vm.agent.reset();
  CHECK(vm.handles == 0);
  first.send("Runtime.enable");
  first.read();
  CHECK(first.replies.empty());
  CHECK(first.connection->end_reason());
}

TEST_CASE("a transport may read from within its callback") {
  FakeVm vm;
  std::string last;
  std::unique_ptr<Connection> connection = vm.agent->connect([&] {
    for (std::string message; connection->next(message);) last = message;
  });
  connection->receive(request(4, "Runtime.evaluate", one));
  vm.agent->safepoint();
  CHECK(at(last, "id") == "4");
}

TEST_CASE("captures are limited for each client and in all") {
  FakeVm vm({.captures = 3, .client_captures = 2});
  TestClient first(*vm.agent);
  TestClient second(*vm.agent);
  for (TestClient* client : {&first, &first, &first, &second, &second}) {
    client->send("HeapProfiler.takeHeapSnapshot");
    vm.agent->safepoint();
  }
  first.read();
  second.read();
  CHECK(at(first.replies.at(1), "result") == "{}");
  CHECK_THAT(first.replies.at(2), Contains("waiting for this client"));
  CHECK_THAT(second.replies.at(1), Contains("waiting for their clients"));
  second.replies.clear();
  second.call("HeapProfiler.takeHeapSnapshot");
}

TEST_CASE("a recording keeps to its limit while its client has stopped reading") {
  FakeVm vm;
  std::string log;
  vm.agent.emplace(Host{&vm.heap, &vm.stack},
                   AgentOptions{.limits = {.backlog_bytes = 1},
                                .recording_limits = {.stacks = 8},
                                .log = [&](std::string_view line) { log = line; }});
  TestClient client(*vm.agent);
  client.call("Profiler.enable");
  client.send(GENERATE("HeapProfiler.startTrackingHeapObjects", "HeapProfiler.startSampling",
                       "Profiler.start"),
              R"("trackAllocations":true,"samplingInterval":1)");
  serve_until(*vm.agent, [&] {
    vm.stack.push("deeper");
    vm.heap.allocate(Address{16 * vm.stack.depth()}, "Thing", 16);
    return !log.empty();
  });
  CHECK_THAT(log, Contains("limit on distinct stacks"));
  client.read();
  CHECK_THAT(client.events.back(), Contains("limit on distinct stacks"));
}

TEST_CASE("timers ring in order of their deadlines, unless dropped") {
  Doorbell doorbell(nullptr);
  Timers timers(doorbell);
  std::string order;
  const Timer never = timers.after(1h, [&] { order += 'n'; });
  const Timer early = timers.after(1ms, [&] { order += 'e'; });
  timers.after(2ms, [&] { order += 'd'; }).reset();
  const Timer late = timers.after(5ms, [&] { order += 'l'; });
  while (order.size() < 2) {
    doorbell.wait();
    doorbell.answer();
    while (const auto task = timers.take_due(Timers::Clock::now())) (*task)();
  }
  CHECK(order == "el");

  const Timer repeating = timers.every(1h, [&] { order += 'r'; });
  for (const auto later : {90min, 90min, 160min}) {
    while (const auto task = timers.take_due(Timers::Clock::now() + later)) (*task)();
  }
  CHECK(order == "elnrr");
}

}  // namespace
}  // namespace porthole::test
