// The connection to a target. Beast is slow to compile, so only this module sees it.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string_view>

#include "cli/target/address.h"

namespace porthole::cli {

/// Every failure, the target's leaving included, is a std::runtime_error that names the cause.
class WebSocket {
 public:
  /// Asks the target for its URL's path if the address has none.
  explicit WebSocket(const Address& address);
  ~WebSocket();

  void send(std::string_view text);

  /// The next message, valid until the next call. Empty after `timeout` or an interrupt.
  std::optional<std::string_view> receive(std::chrono::milliseconds timeout);

  /// From now on, SIGINT, SIGTERM and SIGHUP are counted and do not end the process.
  void catch_interrupts();
  int interrupt_count() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace porthole::cli
