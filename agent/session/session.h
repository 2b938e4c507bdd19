// One client, as the VM's thread sees it: its domains, its remote objects, and what they may do.
#pragma once

#include <deque>

#include "domains/remote_objects.h"
#include "session/channel.h"
#include "session/domain.h"
#include "session/target.h"
#include "session/timers.h"

namespace porthole {

class Dispatcher;

class Session {
 public:
  using Continuation = std::function<void(cdp::Call&)>;

  Session(Dispatcher& dispatcher, std::shared_ptr<Channel> channel);

  Target& target() const;
  Dispatcher& dispatcher() const { return dispatcher_; }
  RemoteObjects& objects() { return objects_; }

  /// Sends an event, such as "Profiler.consoleProfileStarted".
  void notify(std::string_view method, const cdp::MemberWriter& write_params);
  /// While this is true, events that can be spared should be.
  bool backlogged() const { return channel_->backlogged(); }
  Timers& timers() const;
  /// Throws if too many streams wait to be read. Call it before capturing another.
  void check_capture_limit() const;
  /// Answers a deferred request at the next safepoint.
  void resume(cdp::RequestId id, Continuation continuation);

  // For the dispatcher.
  /// Runs one request, if one can run now.
  bool run_next();
  bool running() const { return depth_ > 0; }
  bool finished() const { return !running() && channel_->finished(); }
  void for_each_domain(const std::function<void(Domain&)>& visit);

 private:
  void run(const cdp::Request& request);
  void answer(cdp::RequestId id, std::string_view activity,
              const std::function<std::optional<cdp::Reply>()>& make_reply);

  Dispatcher& dispatcher_;
  std::shared_ptr<Channel> channel_;
  int depth_ = 0;  // Requests of this session that are running.
  std::deque<std::pair<cdp::RequestId, Continuation>> resumptions_;
  RemoteObjects objects_;
  std::vector<std::unique_ptr<Domain>> domains_;  // Last, because their destructors use the rest.
};

}  // namespace porthole
