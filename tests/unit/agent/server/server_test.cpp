// The server against clients that send odd frames, stall, vanish or crowd it.
#include <sys/stat.h>

#include <filesystem>
#include <fstream>

#include "agent/fake_vm.h"
#include "agent/server/raw_client.h"
#include "temporary_folder.h"

namespace porthole::test {
namespace {

using namespace std::chrono_literals;
using Catch::StartsWith;

struct ServerTest {
  explicit ServerTest(const Limits& limits = {}) : vm(limits) {}

  RawClient open_socket() { return {*vm.agent, url}; }
  RawClient connect() {
    RawClient client = open_socket();
    client.upgrade();
    return client;
  }

  /// Leaves the client with more on its way than the kernel will buffer.
  void stall(RawClient& client) {
    vm.define_value("large", Value::of_string(std::string(Limits::mib, 'x')));
    for (int id = 1; id <= 12; ++id) {
      client.send(request(id, "Runtime.evaluate", member("expression", "large")));
    }
    client.send(request(13, "HeapProfiler.takeHeapSnapshot"));
    client.send(request(14, "Runtime.runIfWaitingForDebugger"));
    vm.agent->wait_for_debugger();
  }

  FakeVm vm;
  std::string url = vm.agent->listen({.address = "0"}).url;
};

constexpr Limits roomy{.backlog_bytes = 64 * Limits::mib, .unsent_bytes = 128 * Limits::mib};

TEST_CASE_METHOD(ServerTest, "HTTP and WebSocket requests go by the access rules") {
  RawClient list = open_socket();
  CHECK_THAT(list.get("/json/list"), StartsWith("HTTP/1.1 200"));
  CHECK(at(list.read_until_closed(), "0.id") == url.substr(url.rfind('/') + 1));
  CHECK_THAT(open_socket().get("/json", "Origin: https://elsewhere.example\r\n"),
             StartsWith("HTTP/1.1 403"));
  CHECK_THAT(open_socket().try_upgrade("origin: https://elsewhere.example\r\n"),
             StartsWith("HTTP/1.1 403"));
  CHECK_THAT(open_socket().try_upgrade("Host: rebound.example\r\n"), StartsWith("HTTP/1.1 400"));
  CHECK_FALSE(vm.agent->has_clients());
}

TEST_CASE("what is not a small HTTP request is dropped") {
  ServerTest server({.handshake_time = 1h});
  RawClient client = server.open_socket();
  client.send_bytes(GENERATE(std::string("\x16\x03\x01 hello\r\n\r\n"),
                             "GET / HTTP/1.1\r\nX: " + std::string(20'000, 'x'),
                             std::string("POST / HTTP/1.1\r\nContent-Length: 9999\r\n\r\nbody")));
  CHECK(client.read_until_closed().empty());
  server.connect().check_served();
}

TEST_CASE_METHOD(ServerTest, "pings, fragments and binary frames are understood") {
  RawClient client = connect();
  const std::string message = request(5, "Nothing.é");
  const std::size_t inside_character = message.find("é") + 1;
  client.send(message.substr(0, inside_character), RawClient::Text, false);
  client.send("hello", RawClient::Ping);
  client.send(message.substr(inside_character), RawClient::More);
  CHECK(client.receive().opcode == RawClient::Pong);
  CHECK(at(client.receive().payload, "error.message") == "'Nothing.é' wasn't found");

  client.send(message, RawClient::Binary);
  CHECK(client.receive().opcode == RawClient::Text);
  client.send("\"\xFF\"", RawClient::Binary);
  CHECK(at(client.receive().payload, "error.code") == "-32700");
  client.check_served();
}

TEST_CASE("a frame that breaks the rules closes its connection with the standard code") {
  ServerTest server({.message_bytes = 1000});
  RawClient invalid = server.connect();
  invalid.send("\"\xFF\"");
  CHECK(invalid.receive().close_code() == 1007);
  RawClient large = server.connect();
  large.send(std::string(30'000, ' '));
  CHECK(large.receive().close_code() == 1009);
  CHECK(large.read_until_closed().empty());
  server.connect().check_served();
}

TEST_CASE("a client beyond the limit is told so, and gets in once another leaves") {
  ServerTest server({.clients = 1});
  RawClient first = server.connect();
  RawClient second = server.open_socket();
  CHECK_THAT(second.try_upgrade(), StartsWith("HTTP/1.1 503"));
  CHECK_THAT(second.read_until_closed(), Contains("Too many clients"));
  first.vanish();
  CHECK(server.vm.agent->wait_for_disconnect());
  server.connect().check_served();
}

TEST_CASE("a handshake that does not finish is cut off") {
  ServerTest server({.handshake_time = 30ms});
  CHECK(server.open_socket().read_until_closed().empty());
}

TEST_CASE("silent sockets make way for a real client") {
  ServerTest server({.handshakes = 2, .handshake_time = 1h});
  RawClient oldest = server.open_socket();
  const RawClient newer = server.open_socket();
  server.connect().check_served();
  CHECK(oldest.read_until_closed().empty());
}

TEST_CASE("a client that stalls holds up nobody") {
  ServerTest server(roomy);
  RawClient stalled = server.connect();
  server.stall(stalled);
  server.connect().check_served();

  SECTION("and loses nothing") {
    for (int id = 1; id <= 12; ++id) CHECK(stalled.receive().payload.size() > Limits::mib);
    CHECK(at(stalled.receive().payload, "method") == "HeapProfiler.addHeapSnapshotChunk");
  }
  SECTION("nor does its vanishing") {
    stalled.vanish();
    CHECK(server.vm.agent->wait_for_disconnect());
  }
  SECTION("nor the agent's destruction") {
    server.vm.agent.reset();
    server.vm.agent.emplace(Host{});
    CHECK(stalled.read_until_closed().find("addHeapSnapshotChunk") == std::string::npos);
  }
}

TEST_CASE_METHOD(ServerTest, "a port in use is an error that names the cause") {
  const std::string address = url.substr(5, url.rfind('/') - 5);
  FakeVm other;
  CHECK_THROWS_WITH(other.agent->listen({.address = address}),
                    "Cannot listen on " + address + ": Address already in use");
  CHECK_FALSE(other.agent->listening());
}

TEST_CASE("two agents in one process share nothing") {
  auto first = std::make_unique<ServerTest>();
  ServerTest second;
  first->vm.define_value("1", Value::of_string("another"));
  RawClient client = second.connect();
  client.check_served();
  CHECK_FALSE(first->vm.agent->has_clients());
  first.reset();
  client.check_served();
}

TEST_CASE("VMs on threads of their own are recorded side by side") {
  struct ThreadedVm : ServerTest {
    explicit ThreadedVm(const std::string& name) {
      vm.stack.push(name);
      thread = std::jthread([this, name](const std::stop_token& token) {
        for (std::uintptr_t turn = 0; !token.stop_requested(); ++turn) {
          const Address address{64 + turn % 100 * 16};
          if (turn >= 100) vm.heap.free(address);
          vm.heap.allocate(address, name, 16);
          vm.agent->safepoint();
          std::this_thread::sleep_for(50us);
        }
      });
    }
    std::jthread thread;
  };
  const std::array<std::string, 2> names = {"FirstVm", "SecondVm"};
  std::array vms = {ThreadedVm(names[0]), ThreadedVm(names[1])};
  Agent bystander({});  // RawClient serves this one, since the others' threads serve them.
  std::array clients = {RawClient(bystander, vms[0].url), RawClient(bystander, vms[1].url)};
  for (RawClient& client : clients) {
    client.upgrade();
    client.send(request(1, "Profiler.enable"));
    client.send(request(2, "Profiler.start"));
    client.send(request(3, "HeapProfiler.startTrackingHeapObjects", R"("trackAllocations":true)"));
  }
  for (const std::size_t own : {0, 1}) {
    std::string all;
    const auto read_until = [&](std::string_view text) {
      while (all.find(text) == all.npos) all += clients[own].receive().payload;
    };
    read_until(R"({"id":3,"result")");
    all.clear();
    read_until("heapStatsUpdate");
    clients[own].send(request(4, "HeapProfiler.stopTrackingHeapObjects"));
    clients[own].send(request(5, "Profiler.stop"));
    read_until(R"({"id":5,"result")");
    CHECK_THAT(all, Contains(names[own]) && !Contains(names[1 - own]) && !Contains("error"));
  }
}

TEST_CASE("a unix socket is its owner's alone, and replaces only an abandoned one") {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  const std::string path = folder.path / "socket";
  const ListenOptions options{.address = "unix:" + path};

  std::ofstream(path) << "precious";
  CHECK_THROWS_WITH(FakeVm().agent->listen(options), Contains("in use"));
  CHECK(fs::file_size(path) == 8);
  fs::remove(path);
  REQUIRE(mknod(path.c_str(), S_IFSOCK | S_IRWXU, 0) == 0);
  {
    FakeVm vm;
    const mode_t mask = umask(0);
    const std::string url = vm.agent->listen(options).url;
    umask(mask);
    CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
    CHECK_THROWS_WITH(FakeVm().agent->listen(options), Contains("in use"));
    RawClient client(*vm.agent, url);
    client.upgrade();
    client.check_served();
  }
  CHECK(fs::is_empty(folder.path));
}

}  // namespace
}  // namespace porthole::test
