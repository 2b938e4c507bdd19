// Keeps both queues within their limits. No lock is held while parsing or formatting.
#include "session/channel.h"

#include <algorithm>
#include <utility>

#include "session/doorbell.h"

namespace porthole {

void Channel::receive(std::string_view message) {
  end_on_failure([&] { parse_and_admit(message); });
}

void Channel::parse_and_admit(std::string_view message) {
  if (message.size() > limits_.message_bytes) {
    const std::string limit = std::to_string(limits_.message_bytes);
    const cdp::Error error(cdp::ErrorCode::InvalidRequest, "Message exceeds " + limit + " bytes");
    return send(cdp::error_message({}, error));
  }
  auto parsed = cdp::parse_request(message, limits_.json_depth);
  if (const auto* rejection = std::get_if<cdp::Rejection>(&parsed)) {
    return send(cdp::error_message(rejection->id, rejection->error));
  }
  auto& request = std::get<cdp::Request>(parsed);
  if (!admit(request)) {
    send(cdp::error_message(request.id, cdp::Error("Too many requests are waiting")));
  }
}

bool Channel::admit(cdp::Request& request) {
  const std::lock_guard lock(mutex_);
  if (!doorbell_ || requests_.size() >= limits_.waiting_requests ||
      request_bytes_ >= limits_.waiting_request_bytes) {
    return false;
  }
  request_bytes_ += requests_.emplace_back(std::move(request)).document.memory();
  doorbell_->ring();
  return true;
}

std::optional<cdp::Request> Channel::take_request() {
  const std::lock_guard lock(mutex_);
  if (requests_.empty() || unsent_bytes_ >= limits_.backlog_bytes) return std::nullopt;
  return remove_request(requests_.begin());
}

std::optional<cdp::Request> Channel::take_request(std::string_view method) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(requests_, method, &cdp::Request::method);
  if (found == requests_.end()) return std::nullopt;
  return remove_request(found);
}

cdp::Request Channel::remove_request(const std::deque<cdp::Request>::iterator& position) {
  request_bytes_ -= position->document.memory();
  cdp::Request request = std::move(*position);
  requests_.erase(position);
  return request;
}

void Channel::send(std::string message) { enqueue({std::move(message)}); }

void Channel::send(cdp::Reply reply) {
  enqueue({std::move(reply.message), std::move(reply.preamble), reply.id});
}

/// One large reply is no sign of a stalled client, so it counts only as enough to hold back more.
std::size_t Channel::weight(const std::string& message) const {
  return std::min(message.capacity() + sizeof(Outgoing), limits_.backlog_bytes);
}

void Channel::enqueue(Outgoing outgoing) {
  if (process_.is_inherited()) return;  // The client is the parent's.
  std::unique_lock lock(mutex_);
  if (!doorbell_) return;
  if (unsent_bytes_ >= limits_.unsent_bytes) {
    outgoing_.clear();
    lock.unlock();
    log_("Dropped a client that had stopped reading");
    return end("Too many messages were left unread");
  }
  const Outgoing& added = outgoing_.emplace_back(std::move(outgoing));
  unsent_bytes_ += weight(added.message);
  if (added.preamble) ++streams_;
  if (outgoing_.size() > 1) return;
  lock.unlock();
  notify_transport();
}

bool Channel::next(std::string& message) {
  std::unique_lock lock(mutex_);
  if (!outgoing_.empty() && outgoing_.front().preamble) {
    {
      const Outgoing stream{{}, outgoing_.front().preamble, outgoing_.front().id};
      lock.unlock();
      if (next_of_preamble(stream, message)) return true;
    }
    lock.lock();
  }
  if (outgoing_.empty()) return false;

  const bool was_backlogged = unsent_bytes_ >= limits_.backlog_bytes;
  unsent_bytes_ -= std::min(unsent_bytes_, weight(outgoing_.front().message));
  message.swap(outgoing_.front().message);
  outgoing_.pop_front();
  if (was_backlogged && unsent_bytes_ < limits_.backlog_bytes && doorbell_) doorbell_->ring();
  return true;
}

/// Once this returns false, the front of the queue is the stream's reply, or has been dropped.
bool Channel::next_of_preamble(const Outgoing& stream, std::string& message) {
  std::string failure;
  try {
    message.clear();
    if (stream.preamble->next(message)) return true;
  } catch (...) {
    end_on_failure(
        [&] { failure = cdp::error_message(stream.id, current_error("a snapshot", log_)); });
  }
  const std::lock_guard lock(mutex_);
  if (outgoing_.empty()) return false;
  Outgoing& reply = outgoing_.front();
  reply.preamble.reset();
  --streams_;
  if (!failure.empty()) {
    unsent_bytes_ += weight(failure) - weight(reply.message);
    reply.message.swap(failure);
  }
  return false;
}

void Channel::leave() {
  {
    const std::lock_guard lock(callback_mutex_);
    transport_gone_ = true;
  }
  const std::lock_guard lock(mutex_);
  outgoing_.clear();
  close();
}

void Channel::end(const char* reason_literal) {
  {
    const std::lock_guard lock(mutex_);
    if (!doorbell_) return;
    end_reason_ = reason_literal;
    requests_.clear();
    const auto is_stream = [](const Outgoing& outgoing) { return outgoing.preamble != nullptr; };
    outgoing_.erase(std::ranges::find_if(outgoing_, is_stream), outgoing_.end());
    close();
  }
  notify_transport();
}

void Channel::close() {
  unsent_bytes_ = 0;
  streams_ = 0;
  if (doorbell_) std::exchange(doorbell_, nullptr)->ring();
}

void Channel::notify_transport() {
  const std::lock_guard lock(callback_mutex_);
  if (!transport_gone_ && on_output_) on_output_();
}

std::optional<std::string> Channel::end_reason() const {
  const std::lock_guard lock(mutex_);
  if (end_reason_ == nullptr) return std::nullopt;
  return end_reason_;
}

bool Channel::open() const {
  const std::lock_guard lock(mutex_);
  return doorbell_ != nullptr;
}

bool Channel::finished() const {
  const std::lock_guard lock(mutex_);
  return !doorbell_ && requests_.empty();
}

bool Channel::backlogged() const {
  const std::lock_guard lock(mutex_);
  return unsent_bytes_ >= limits_.backlog_bytes;
}

std::size_t Channel::streams() const {
  const std::lock_guard lock(mutex_);
  return streams_;
}

}  // namespace porthole
