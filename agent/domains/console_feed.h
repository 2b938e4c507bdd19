// Sends one client the program's console messages and uncaught errors.
#pragma once

#include "session/session.h"

namespace porthole {

/// A VM has one context.
inline constexpr int execution_context_id = 1;
/// DevTools releases this group when its Console is cleared.
inline constexpr std::string_view console_group = "console";

class ConsoleFeed {
 public:
  explicit ConsoleFeed(Session& session) : session_(session) {}

  /// Leaves the message out, and says so later, if the client is not keeping up.
  void send(const LoggedMessage& message);

  /// Writes the member `exceptionDetails`.
  void write_exception(cdp::JsonWriter& json, std::string_view text, const Value& exception,
                       const StackTrace& stack, const Wrapping& wrapping);

 private:
  void deliver(const LoggedMessage& message);
  void report_skipped();

  Session& session_;
  /// A program can log without end, so only the latest objects stay expandable.
  std::deque<RemoteId> logged_;
  int last_exception_id_ = 0;
  std::size_t skipped_ = 0;
  Timer skip_report_;
};

}  // namespace porthole
