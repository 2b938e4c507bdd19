// The access rules, tried on requests that are only data: nothing here opens a socket.
#include "server/discovery.h"

#include <arpa/inet.h>

#include "agent/test_client.h"

namespace porthole::test {
namespace {

sockaddr_storage peer_at(const std::string& ip) {
  sockaddr_storage peer{};
  if (ip.find(':') == std::string::npos) {
    peer.ss_family = AF_INET;
    inet_pton(AF_INET, ip.c_str(), &reinterpret_cast<sockaddr_in&>(peer).sin_addr);
  } else {
    peer.ss_family = AF_INET6;
    inet_pton(AF_INET6, ip.c_str(), &reinterpret_cast<sockaddr_in6&>(peer).sin6_addr);
  }
  return peer;
}

struct Rules {
  explicit Rules(const ListenOptions& options = {})
      : discovery(agent, options, ListenAddress::parse(options.address)) {}

  /// A good request: for the list, or for the WebSocket.
  HttpRequest request(bool upgrade) const {
    const std::string_view target = upgrade ? std::string_view(path) : "/json";
    return {"GET", target, {"127.0.0.1:9229"}, {}, upgrade, peer_at("127.0.0.1")};
  }
  bool admits(const HttpRequest& request) const {
    return discovery.answer(request).status <= HttpAnswer::Ok;
  }

  AgentOptions agent{.title = "a \"title\"\n\xFF"};
  Discovery discovery;
  std::string url = discovery.endpoint(true).url;
  std::string path = url.substr(url.rfind('/'));
};

TEST_CASE("only hosts that no web page can point here are admitted") {
  const Rules rules({.address = "box.test:1"});
  HttpRequest request = rules.request(GENERATE(false, true));
  for (const char* host : {"localhost", "LocalHost:80", "192.0.2.1:1", "[::1]:9229", "box.test"}) {
    request.hosts = {host};
    CHECK(rules.admits(request));
  }
  for (const char* host : {"", ":1", "rebound.example", "localhost.rebound.example", "localhost.",
                           "127.0.0.1.rebound.example", "127.0.0.1:1@rebound.example", "1.09.0.1",
                           "0x7f.1", "[rebound.example]", "[::1", "localhost:1/x", "localhost:"}) {
    INFO(host);
    request.hosts = {host};
    CHECK_FALSE(rules.admits(request));
  }
  request.hosts = {};
  CHECK_FALSE(rules.admits(request));
  request.hosts = {"localhost", "rebound.example"};
  CHECK_FALSE(rules.admits(request));
}

TEST_CASE("only DevTools and the named origins are admitted") {
  const Rules rules({.allowed_origins = {"http://tool.test:3000/"}});
  HttpRequest request = rules.request(GENERATE(false, true));
  for (const char* origin : {"devtools://devtools", "http://tool.test:3000"}) {
    request.origins = {origin};
    CHECK(rules.admits(request));
  }
  for (const char* origin : {"", "null", "file://", "http://localhost", "http://tool.test:30000",
                             "https://tool.test:3000", "devtools://devtools.example"}) {
    INFO(origin);
    request.origins = {"devtools://devtools", origin};
    CHECK_FALSE(rules.admits(request));
  }
}

TEST_CASE("the WebSocket is only at the secret path, which is new each time") {
  const Rules rules;
  CHECK(rules.path.size() == 37);
  HttpRequest request = rules.request(true);
  for (const std::string& path : {Rules().path, rules.path.substr(0, 36), rules.path + 'x',
                                  std::string("/"), std::string("/json"), std::string()}) {
    request.target = path;
    CHECK_FALSE(rules.admits(request));
  }
  request = rules.request(false);
  request.method = "POST";
  CHECK_FALSE(rules.admits(request));
}

TEST_CASE("the id is told to other machines only on request") {
  using enum ListenOptions::Discovery;
  const auto discovery = GENERATE(Nobody, ThisMachine, Everyone);
  const Rules rules({.address = "0.0.0.0:1", .discovery = discovery});
  const auto reveals = [&](const std::string& ip) {
    HttpRequest request = rules.request(false);
    request.peer = peer_at(ip);
    std::string bodies;
    for (const char* target : {"/json", "/json/list/?x", "/json/version", "/json/protocol", "/"}) {
      request.target = target;
      bodies += rules.discovery.answer(request).body;
    }
    return bodies.find(rules.path.substr(1)) != std::string::npos;
  };
  for (const char* ip : {"127.0.0.1", "127.9.9.9", "::1", "::ffff:127.0.0.1"}) {
    CHECK(reveals(ip) == (discovery != Nobody));
  }
  for (const char* ip : {"192.0.2.127", "2001:db8::1", "::ffff:192.0.2.1"}) {
    CHECK(reveals(ip) == (discovery == Everyone));
  }
  CHECK_THAT(rules.discovery.endpoint(false).banner,
             Contains(discovery == Everyone ? "anyone who asks" : "does not give them the id"));
  CHECK_THAT(rules.discovery.endpoint(true).banner, !Contains("Warning"));
}

TEST_CASE("the list is JSON whatever the title, with URLs that work through a tunnel") {
  const Rules rules;
  HttpRequest request = rules.request(false);
  request.hosts = {"localhost:1234"};
  const std::string list = rules.discovery.answer(request).body;
  CHECK(at(list, "0.title") == "a \"title\"\n\uFFFD");
  CHECK(at(list, "0.webSocketDebuggerUrl") == "ws://localhost:1234" + rules.path);
}

TEST_CASE("an address falls back on loopback, and nonsense is refused") {
  const auto read = [](const char* text) { return ListenAddress::parse(text).tcp.to_string(); };
  CHECK(read("") == "127.0.0.1:9229");
  CHECK(read("0") == "127.0.0.1:0");
  CHECK(read(":80") == "127.0.0.1:80");
  CHECK(read("localhost") == "localhost:9229");
  CHECK(read("[::1]:7") == "[::1]:7");
  CHECK(ListenAddress::parse("unix:a:b").unix_path == "a:b");
  for (const char* text : {"65536", "a:b", "a:-1", "::1", "unix:", "a b", "1:2:3"}) {
    CHECK_THROWS_AS(read(text), std::invalid_argument);
  }
}

}  // namespace
}  // namespace porthole::test
