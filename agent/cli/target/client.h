// Requests, replies and events over a connection to a target.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "cli/io/progress.h"
#include "cli/target/message.h"
#include "cli/target/web_socket.h"
#include "formats/byte_source.h"

namespace porthole::cli {

/// The target answered a request with an error.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The views in a Message that it returns are valid until the next one is awaited.
class Client {
 public:
  using Clock = std::chrono::steady_clock;
  using RequestId = std::int64_t;

  /// A large heap can keep a target silent for minutes.
  static constexpr std::chrono::minutes patience{15};

  explicit Client(std::string_view target);

  /// Sends a request without waiting. `params` is a JSON object.
  RequestId send(std::string_view method, std::string_view params = "{}");
  /// Returns the reply, or nothing after `timeout`. Throws Refusal.
  std::optional<Message> try_call(std::string_view method, std::string_view params,
                                  Clock::duration timeout);
  Message call(std::string_view method, std::string_view params = "{}");

  /// The next message, or nothing if none comes very soon.
  std::optional<Message> poll();
  /// Whether a message is the reply to a request. Throws Refusal if that is an error.
  static bool is_reply(const Message& message, RequestId request, std::string_view method);

  /// Starts a program that waits for a debugger, and watches for its end.
  void let_run();
  /// Returns early if the program ends or the user interrupts. Without a duration, only then.
  void wait(std::optional<Clock::duration> duration, Progress* progress = nullptr);
  bool has_program_ended() const { return has_program_ended_; }

  /// Lets go of the objects that the target has sent with its console messages.
  void release_logged_objects();

  /// Makes the first Ctrl-C end wait(), and the second throw.
  void catch_interrupts() { socket_.catch_interrupts(); }
  bool is_interrupted() const { return socket_.interrupt_count() > 0; }

 private:
  std::optional<Message> poll(std::chrono::milliseconds timeout);

  WebSocket socket_;
  RequestId last_request_ = 0;
  std::string_view end_event_ = "NodeRuntime.waitingForDisconnect";
  bool has_program_ended_ = false;
  std::size_t unreleased_messages_ = 0;
};

/// The text of a snapshot, as it arrives.
class SnapshotStream final : public formats::ByteSource {
 public:
  /// Sends `method`, which is one of those that make a snapshot.
  SnapshotStream(Client& client, std::string_view method, std::string_view params,
                 Progress* progress = nullptr);

  std::size_t read(std::span<char> buffer) override;

 private:
  void receive();

  Client& client_;
  std::string method_;
  Client::RequestId request_;
  Progress* progress_;
  std::string chunk_text_;
  formats::MemorySource chunk_{""};
  bool is_complete_ = false;
};

}  // namespace porthole::cli
