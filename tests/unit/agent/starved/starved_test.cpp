// Memory runs out at each allocation of the agent's in turn, for a moment or for good.
#include <filesystem>
#include <set>

#include "agent/fake_vm.h"
#include "agent/saved_files.h"
#include "agent/server/raw_client.h"
#include "agent/starved/famine.h"

namespace porthole::test {
namespace {

using Length = Famine::Length;

/// `run` makes its own Famine, and returns whether that struck.
void at_each_allocation(const std::function<bool(std::size_t, Length)>& run) {
  const Length length = GENERATE(Length::OneAllocation, Length::UntilOver);
  std::size_t successes = 0;
  for (;; ++successes) {
    CAPTURE(successes, length);
    if (!run(successes, length)) break;
  }
  CHECK(successes > 20);
}

/// A program with an old object that moves at each step, and a new one each time.
struct StarvedVm {
  StarvedVm() {
    vm.stack.push("main");
    vm.heap.objects[traveller] = {"Traveller", 16};
    vm.define("object").set("name", Value::of_string("longer than a short string"));
    vm.loaded[ScriptId{1}] = {"/main.js", "main()", {{"", 0, 6, 1}}};
    vm.agent.emplace(Host{&vm.heap, &vm.stack, &vm, &vm}, AgentOptions{.log = [this](auto line) {
                       Famine::spare([&] { log.append(line) += '\n'; });
                     }});
  }
  ~StarvedVm() { vm.agent.reset(); }

  void step() {
    const Address from = std::exchange(traveller, next_address());
    const Address born = next_address();
    const AddressRange condemned{from, Address{static_cast<std::uintptr_t>(from) + 8}};
    vm.heap.objects[traveller] = vm.heap.objects.extract(from).mapped();
    vm.heap.objects[born] = {"Newborn", 16};
    Famine::suffer([&] {
      if (vm.heap.observer) vm.heap.observer->on_allocation(born, 16);
      Redirection forwarder(traveller);
      if (vm.heap.observer) vm.heap.observer->on_collection({}, {&condemned, 1}, forwarder);
      vm.agent->console({});
    });
  }

  Address next_address() { return Address{last_address += 1 << 19}; }

  struct Redirection final : Forwarder {
    explicit Redirection(Address to) : to(to) {}
    void forward(std::span<Address> addresses) override { std::ranges::fill(addresses, to); }
    Address to;
  };

  FakeVm vm;
  std::string log;
  std::uintptr_t last_address = 0;
  Address traveller = next_address();
};

/// Sends one request at a time, and checks all that comes back.
struct StarvedClient {
  explicit StarvedClient(StarvedVm& host) : host(host) {}

  /// Whether the request succeeded.
  bool ask(const std::string& method, const std::string& members = "") {
    const std::string text = request(1, method, members);
    std::vector<std::string> replies;
    std::deque<std::string> events;
    Famine::suffer([&] {
      connection->receive(text);
      host.vm.agent->safepoint();
      for (std::string message; connection->next(message);) {
        Famine::spare([&] {
          at(message, "id") == "1" ? replies.push_back(message) : events.push_back(message);
        });
      }
    });
    CAPTURE(method, host.log);
    if (connection->end_reason()) return false;
    REQUIRE(replies.size() == 1);
    if (at(replies[0], "error") != "(none)") {
      REQUIRE_THAT(at(replies[0], "error.message"),
                   Contains("Out of memory") || Contains("not ") || Contains("No recording"));
      return false;
    }
    if (method.ends_with("Snapshot") || method.ends_with("stopTrackingHeapObjects")) {
      const formats::HeapSnapshot snapshot = read_snapshot(events);
      travellers.insert(id_of("Traveller", snapshot));
      saw_stacks = snapshot.calls.size() > 1;
    }
    return true;
  }

  StarvedVm& host;
  std::unique_ptr<Connection> connection = host.vm.agent->connect({});
  std::set<std::uint32_t> travellers;
  bool saw_stacks = false;
};

const std::vector<std::pair<std::string, std::string>> every_feature = {
    {"Runtime.enable", ""},
    {"Debugger.enable", ""},
    {"HeapProfiler.takeHeapSnapshot", R"("captureNumericValue":true,"reportProgress":true)"},
    {"HeapProfiler.startTrackingHeapObjects", R"("trackAllocations":true)"},
    {"HeapProfiler.startSampling", R"("samplingInterval":1)"},
    {"Profiler.enable", ""},
    {"Profiler.start", ""},
    {"Profiler.startPreciseCoverage", ""},
    {"Runtime.evaluate", R"("expression":"object","generatePreview":true,"timeout":9999)"},
    {"Runtime.evaluate", R"("expression":"object","returnByValue":true)"},
    {"Runtime.getProperties", R"("objectId":"1")"},
    {"Profiler.takePreciseCoverage", ""},
    {"Profiler.stop", ""},
    {"HeapProfiler.stopSampling", ""},
    {"HeapProfiler.stopTrackingHeapObjects", ""},
};

TEST_CASE("each request is answered or its client is sent away, and the program goes on") {
  at_each_allocation([](std::size_t successes, Length length) {
    StarvedVm host;
    StarvedClient witness(host);
    REQUIRE(witness.ask("HeapProfiler.startTrackingHeapObjects"));
    REQUIRE(witness.ask("HeapProfiler.takeHeapSnapshot"));
    StarvedClient client(host);

    Famine famine(successes, length);
    bool all_succeeded = true;
    for (const auto& [method, members] : every_feature) {
      all_succeeded &= client.ask(method, members);
      host.step();
    }
    famine.end();

    CAPTURE(host.log);
    REQUIRE((all_succeeded || host.log.find("memory") != std::string::npos));
    REQUIRE(witness.ask("HeapProfiler.stopTrackingHeapObjects"));
    witness.travellers.merge(client.travellers);
    REQUIRE((witness.travellers.size() == 1 || host.log.find("lost their ids") != host.log.npos));
    witness.connection.reset();
    client.connection.reset();
    host.vm.agent->safepoint();
    REQUIRE(host.vm.heap.observer == nullptr);
    REQUIRE(host.vm.handles == 0);
    return famine.has_struck();
  });
}

TEST_CASE("a stop that finds no memory keeps its recording for another try") {
  const auto [start, stop] = GENERATE(table<std::string, std::string>({
      {"HeapProfiler.startTrackingHeapObjects", "HeapProfiler.stopTrackingHeapObjects"},
      {"HeapProfiler.startSampling", "HeapProfiler.stopSampling"},
      {"Profiler.start", "Profiler.stop"},
  }));
  for (std::size_t successes = 0, failures = 0;; ++successes) {
    CAPTURE(stop, successes);
    StarvedVm host;
    StarvedClient client(host);
    client.ask("Profiler.enable");
    REQUIRE(client.ask(start, R"("trackAllocations":true)"));
    host.step();
    Famine famine(successes, Length::OneAllocation);
    const bool stopped = client.ask(stop);
    famine.end();
    if (client.connection->end_reason()) continue;
    if (!stopped) REQUIRE(client.ask(stop));
    REQUIRE(client.saw_stacks == stop.ends_with("Objects"));
    failures += !stopped;
    if (famine.has_struck()) continue;
    CHECK(failures > 5);
    break;
  }
}

TEST_CASE("a host's own recordings throw, and leave a whole file or none") {
  const TemporaryFolder folder;
  const std::string path = folder.path / "timeline";
  const TickLogOptions ticks{.path = "/dev/null", .producers = true};
  at_each_allocation([&](std::size_t successes, Length length) {
    StarvedVm host;
    Agent& agent = *host.vm.agent;
    const Famine famine(successes, length);
    try {
      Famine::suffer([&] {
        const auto log = agent.log_ticks(ticks);
        const std::array recordings = {agent.record_cpu(), agent.record_heap_samples({1}),
                                       agent.record_allocations()};
        Famine::spare([&] { host.step(); });
        for (const auto& recording : recordings) recording->profile()->save(path);
        log->stop();
      });
    } catch (const std::exception&) {
      REQUIRE(famine.has_struck());
    }
    Famine::suffer([&] { host.vm.agent.reset(); });
    REQUIRE(host.vm.heap.observer == nullptr);
    for (const auto& file : std::filesystem::directory_iterator(folder.path)) {
      REQUIRE(file.path() == path);
      REQUIRE_NOTHROW(parse_recording(read_file(path)));
    }
    return famine.has_struck();
  });
}

TEST_CASE("no socket is left waiting, and the server takes clients again afterwards") {
  Agent bystander({});  // RawClient serves this one, so that the famine spares only the test.
  at_each_allocation([&](std::size_t successes, Length length) {
    StarvedVm host;
    Agent& agent = *host.vm.agent;
    const std::string url = agent.listen({.address = "0"}).url;
    Famine famine(successes, length);
    std::jthread vm_thread([&] { agent.wait_for_debugger(); });
    const std::stop_callback stop(vm_thread.get_stop_token(), [&] { agent.stop_waiting(); });
    const std::shared_ptr<void> stop_first(nullptr, [&](void*) { vm_thread.request_stop(); });

    RawClient client(bystander, url);
    const auto is_answered = [&](std::string_view answer) {
      bool open = true;
      serve_until(bystander, [&] {
        if (famine.has_struck() && length == Length::UntilOver) {
          std::this_thread::sleep_for(std::chrono::milliseconds(2));
          famine.end();
        }
        open = client.poll();
        return !open || client.has_received(answer);
      });
      return open;
    };
    client.request_upgrade();
    if (is_answered("\r\n\r\n")) {
      client.send(request(7, "HeapProfiler.takeHeapSnapshot"));
      is_answered(R"({"id":7,)");
    }
    famine.end();

    RawClient later(bystander, url);
    later.upgrade();
    later.check_served();
    return famine.has_struck();
  });
}

}  // namespace
}  // namespace porthole::test
