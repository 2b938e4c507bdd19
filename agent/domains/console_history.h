// The latest console messages, kept for clients that attach later.
#pragma once

#include <porthole/console.h>
#include <porthole/options.h>

#include <deque>

namespace porthole {

struct LoggedMessage : ConsoleMessage {
  explicit LoggedMessage(ConsoleMessage message);

  double timestamp;  // Milliseconds since the epoch.
};

class ConsoleHistory {
 public:
  explicit ConsoleHistory(const Limits& limits) : limits_(limits) {}

  void add(LoggedMessage message);
  void clear();
  const std::deque<LoggedMessage>& messages() const { return messages_; }

 private:
  const Limits& limits_;
  std::deque<LoggedMessage> messages_;
  std::size_t bytes_ = 0;
};

}  // namespace porthole
