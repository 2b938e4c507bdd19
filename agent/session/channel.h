// The two queues between one client's transport and its session. Any thread may use it.
#pragma once

#include <porthole/options.h>

#include <deque>
#include <mutex>

#include "cdp/call.h"
#include "process_stamp.h"
#include "session/failure.h"

namespace porthole {

class Doorbell;

class Channel {
 public:
  Channel(const AgentOptions& options, Doorbell& doorbell, std::function<void()> on_output)
      : limits_(options.limits),
        log_(options.log),
        doorbell_(&doorbell),
        on_output_(std::move(on_output)) {}

  // The transport's side, as Connection describes it.
  void receive(std::string_view message);
  bool next(std::string& message);
  std::optional<std::string> end_reason() const;
  /// The client has gone. Requests that it sent still run, but nothing is sent back.
  void leave();

  // The session's side.
  /// Gives nothing while there is a backlog, so that replies cannot pile up.
  std::optional<cdp::Request> take_request();
  /// Takes the first request for `method`, out of turn.
  std::optional<cdp::Request> take_request(std::string_view method);
  void send(std::string message);
  void send(cdp::Reply reply);
  /// Drops the requests and the streams that wait. After it, the Agent may be destroyed.
  void end(const char* reason_literal);
  /// For work without which a request would go unanswered, and its client wait for ever.
  void end_on_failure(const auto& work) noexcept {
    try {
      work();
    } catch (...) {
      log_current_exception(log_);
      end("Out of memory");
    }
  }

  bool open() const;
  /// No request waits, and none will come.
  bool finished() const;
  /// The client reads more slowly than it is written to.
  bool backlogged() const;
  /// Replies whose preamble has not all been sent.
  std::size_t streams() const;

 private:
  struct Outgoing {
    std::string message;
    std::shared_ptr<cdp::MessageSource> preamble;
    cdp::RequestId id{};
  };

  void parse_and_admit(std::string_view message);
  bool admit(cdp::Request& request);
  cdp::Request remove_request(const std::deque<cdp::Request>::iterator& position);
  void enqueue(Outgoing outgoing);
  bool next_of_preamble(const Outgoing& stream, std::string& message);
  std::size_t weight(const std::string& message) const;
  void close();
  void notify_transport();

  const Limits limits_;
  const Log log_;
  const ProcessStamp process_;

  mutable std::mutex mutex_;
  Doorbell* doorbell_;  // Null once closed.
  const char* end_reason_ = nullptr;
  std::deque<cdp::Request> requests_;
  std::size_t request_bytes_ = 0;
  std::deque<Outgoing> outgoing_;
  std::size_t unsent_bytes_ = 0;
  std::size_t streams_ = 0;

  // Held during the callback, so that `leave` can promise there will be no more of them.
  std::recursive_mutex callback_mutex_;
  const std::function<void()> on_output_;
  bool transport_gone_ = false;
};

}  // namespace porthole
