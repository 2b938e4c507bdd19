// A CDP client on the agent's own-transport interface. The test's thread plays the VM's.
#pragma once

#include <porthole/agent.h>

#include <catch2/catch.hpp>
#include <deque>
#include <thread>

#include "cdp/json_document.h"
#include "cdp/json_writer.h"

namespace porthole::test {

using Catch::Contains;

/// The JSON at a path such as "result.args.0", with a string's quotes left off; or "(none)".
inline std::string at(const std::string& json, std::string_view path) {
  const cdp::JsonDocument document(json, 2000);
  std::optional<cdp::JsonValue> value = document.root();
  while (value && !path.empty()) {
    const std::string step(path.substr(0, path.find('.')));
    path.remove_prefix(std::min(path.size(), step.size() + 1));
    if (value->kind() != cdp::JsonKind::Array) {
      value = value->find(step);
      continue;
    }
    const auto elements = value->children();
    const std::size_t index = std::stoul(step);
    value = index < elements.size() ? std::optional(elements[index]) : std::nullopt;
  }
  if (!value) return "(none)";
  if (value->kind() == cdp::JsonKind::String) return std::string(value->string());
  std::string text;
  cdp::JsonWriter writer(text);
  value->write(writer);
  return text;
}

inline std::string request(int id, const std::string& method, const std::string& members = "") {
  return R"({"id":)" + std::to_string(id) + R"(,"method":")" + method + R"(","params":{)" +
         members + "}}";
}

inline std::string member(const std::string& key, const std::string& text) {
  return '"' + key + R"(":")" + text + '"';
}

/// Serves the agent until the condition holds. The deadline only keeps a failure from hanging.
inline void serve_until(Agent& agent, const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  for (agent.safepoint(); !condition(); agent.safepoint()) {
    if (std::chrono::steady_clock::now() > deadline) FAIL("The condition never held");
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
}

class TestClient {
 public:
  explicit TestClient(Agent& agent) : connection(agent.connect({})), agent_(agent) {}

  /// `members` is the inside of the params object. Returns the request's id.
  int send(const std::string& method, const std::string& members = "") {
    connection->receive(request(++last_id_, method, members));
    return last_id_;
  }

  /// Takes in what has been sent, without running the VM.
  void read() {
    for (std::string message; connection->next(message);) {
      (message.starts_with(R"({"method")") ? events : replies).push_back(message);
    }
  }

  std::string reply() {
    serve_until(agent_, [&] {
      read();
      return !replies.empty();
    });
    std::string first = std::move(replies.front());
    replies.pop_front();
    return first;
  }

  /// The result, which must not be an error.
  std::string call(const std::string& method, const std::string& members = "") {
    send(method, members);
    const std::string message = reply();
    REQUIRE(at(message, "error") == "(none)");
    return at(message, "result");
  }

  std::string error(const std::string& method, const std::string& members = "") {
    send(method, members);
    return at(reply(), "error.message");
  }

  /// The RemoteObject. `options` starts with a comma.
  std::string evaluate(const std::string& source, const std::string& options = "") {
    return at(call("Runtime.evaluate", member("expression", source) + options), "result");
  }

  /// The member `objectId` for what `source` evaluates to.
  std::string object(const std::string& source, const std::string& options = "") {
    return member("objectId", at(evaluate(source, options), "objectId"));
  }

  std::unique_ptr<Connection> connection;
  std::deque<std::string> events;
  std::deque<std::string> replies;

 private:
  Agent& agent_;
  int last_id_ = 0;
};

}  // namespace porthole::test
