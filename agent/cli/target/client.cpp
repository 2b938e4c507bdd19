#include "cli/target/client.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace porthole::cli {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds poll_interval{100};
constexpr std::size_t max_unreleased_messages = 100;

[[noreturn]] void no_answer(std::string_view method) {
  throw std::runtime_error(fmt::format("the target does not answer {}", method));
}

}  // namespace

Client::Client(std::string_view target) : socket_(parse_address(target)) {}

Client::RequestId Client::send(std::string_view method, std::string_view params) {
  socket_.send(
      fmt::format(R"({{"id":{},"method":"{}","params":{}}})", ++last_request_, method, params));
  return last_request_;
}

std::optional<Message> Client::poll() { return poll(poll_interval); }

std::optional<Message> Client::poll(milliseconds timeout) {
  const auto text = socket_.receive(timeout);
  if (socket_.interrupt_count() > 1)
    throw std::runtime_error("interrupted; the recording is abandoned");
  if (!text) return std::nullopt;
  Message message = Message::parse(*text);
  has_program_ended_ |= message.event == end_event_;
  if (message.event == "Runtime.consoleAPICalled" &&
      ++unreleased_messages_ == max_unreleased_messages) {
    release_logged_objects();
  }
  return message;
}

bool Client::is_reply(const Message& message, RequestId request, std::string_view method) {
  if (message.id != request) return false;
  if (message.error)
    throw Refusal(fmt::format("the target refused {}: {}", method, *message.error));
  return true;
}

std::optional<Message> Client::try_call(std::string_view method, std::string_view params,
                                        Clock::duration timeout) {
  const RequestId request = send(method, params);
  for (const auto deadline = Clock::now() + timeout; Clock::now() < deadline;) {
    auto message = poll();
    if (message && is_reply(*message, request, method)) return message;
  }
  return std::nullopt;
}

Message Client::call(std::string_view method, std::string_view params) {
  auto reply = try_call(method, params, patience);
  if (!reply) no_answer(method);
  return std::move(*reply);
}

void Client::let_run() {
  try {
    call("NodeRuntime.notifyWhenWaitingForDisconnect", R"({"enabled":true})");
  } catch (const Refusal&) {
    // In Node this would not do, since each vm.Context ends with the same event.
    end_event_ = "Runtime.executionContextDestroyed";
    send("Runtime.enable");
  }
  send("Runtime.runIfWaitingForDebugger");
}

void Client::release_logged_objects() {
  if (std::exchange(unreleased_messages_, 0) == 0) return;
  send("Runtime.releaseObjectGroup", R"({"objectGroup":"console"})");
}

void Client::wait(std::optional<Clock::duration> duration, Progress* progress) {
  const Clock::time_point start = Clock::now();
  while (!has_program_ended_ && !is_interrupted()) {
    const Clock::duration elapsed = Clock::now() - start;
    if (duration && elapsed >= *duration) return;
    if (progress != nullptr) progress->update(elapsed.count(), duration ? duration->count() : 0);
    const auto left =
        duration ? std::chrono::ceil<milliseconds>(*duration - elapsed) : poll_interval;
    poll(std::min(left, poll_interval));
  }
}

SnapshotStream::SnapshotStream(Client& client, std::string_view method, std::string_view params,
                               Progress* progress)
    : client_(client), method_(method), progress_(progress) {
  client.release_logged_objects();
  request_ = client.send(method, params);
}

std::size_t SnapshotStream::read(std::span<char> buffer) {
  std::size_t size = chunk_.read(buffer);
  while (size == 0 && !is_complete_) {
    receive();
    size = chunk_.read(buffer);
  }
  return size;
}

void SnapshotStream::receive() {
  const auto deadline = Client::Clock::now() + Client::patience;
  std::optional<Message> message;
  while (!(message = client_.poll())) {
    if (Client::Clock::now() > deadline) no_answer(method_);
  }
  is_complete_ = Client::is_reply(*message, request_, method_);
  if (message->event == "HeapProfiler.addHeapSnapshotChunk") {
    chunk_text_ = std::move(message->chunk);
    chunk_ = formats::MemorySource(chunk_text_);
  } else if (message->event == "HeapProfiler.reportHeapSnapshotProgress" && progress_ != nullptr) {
    progress_->update(message->done, message->total);
  }
}

}  // namespace porthole::cli
