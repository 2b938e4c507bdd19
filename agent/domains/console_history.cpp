// Drops the oldest messages once there are too many, or they hold too much text.
#include "domains/console_history.h"

#include "clock.h"

namespace porthole {
namespace {

std::size_t size_of(const ConsoleMessage& message) {
  std::size_t bytes = 0;
  for (const Value& argument : message.arguments) bytes += sizeof argument + argument.text.size();
  for (const CallSite& site : message.stack) {
    bytes += sizeof site + site.function.size() + site.url.size();
  }
  return bytes;
}

}  // namespace

LoggedMessage::LoggedMessage(ConsoleMessage message)
    : ConsoleMessage(std::move(message)), timestamp(epoch_ms()) {}

void ConsoleHistory::add(LoggedMessage message) {
  if (message.type == ConsoleType::Clear) clear();
  const std::size_t bytes = size_of(message);
  if (bytes > limits_.console_bytes) return;
  messages_.push_back(std::move(message));
  bytes_ += bytes;
  while (messages_.size() > limits_.console_messages || bytes_ > limits_.console_bytes) {
    bytes_ -= size_of(messages_.front());
    messages_.pop_front();
  }
}

void ConsoleHistory::clear() {
  messages_.clear();
  bytes_ = 0;
}

}  // namespace porthole
