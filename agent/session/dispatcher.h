// Holds the sessions, and decides at each safepoint whose request runs.
#pragma once

#include <porthole/connection.h>

#include <list>

#include "process_stamp.h"
#include "session/doorbell.h"
#include "session/session.h"

namespace porthole {

/// It belongs to the VM's thread, unless a method says otherwise.
class Dispatcher {
 public:
  /// Marks a request as running. One that runs script reaches safepoints of its own, so these nest.
  class Execution {
   public:
    Execution(Dispatcher& dispatcher, const Session& session);
    ~Execution() { dispatcher_.innermost_ = outer_; }
    Execution(const Execution&) = delete;

   private:
    friend Dispatcher;

    Dispatcher& dispatcher_;
    const Session& session_;
    Execution* outer_;
    Timer patience_;  // Until it fires, other clients wait, so a short evaluation is atomic.
    Timer time_limit_;
    bool must_terminate_ = false;
  };

  Dispatcher(Target& target, Doorbell& doorbell) : target_(target), doorbell_(doorbell) {}
  ~Dispatcher() { end_all(); }

  // From any thread.
  std::unique_ptr<Connection> connect(std::function<void()> on_output);
  bool has_clients() const;
  std::size_t streams() const;

  void serve();
  void for_each_domain(const std::function<void(Domain&)>& visit);
  /// Disconnects every client, and admits no more.
  void end_all();
  /// In a forked child, where these two are all that may be called, since they take no lock.
  bool is_inherited() const { return process_.is_inherited(); }
  void end_sessions_in_child();

  /// Terminates the running request's script if it is still going after `limit`.
  void limit_time(std::chrono::milliseconds limit);
  /// Terminates the script of the running request's own client, once those nested in it have ended.
  /// If it has none, or has asked before, terminates the script that the request interrupted.
  void terminate_script();

  Target& target() const { return target_; }
  Doorbell& doorbell() const { return doorbell_; }
  Timers& timers() { return timers_; }

 private:
  void update_sessions();
  void run_timers();
  bool run_round();

  Target& target_;
  Doorbell& doorbell_;
  const ProcessStamp process_;
  Timers timers_{doorbell_};

  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<Channel>> channels_;
  std::vector<std::shared_ptr<Channel>> arrivals_;  // Those that have no session yet.
  bool ended_ = false;

  Execution* innermost_ = nullptr;
  bool must_terminate_program_ = false;
  std::list<Session> sessions_;  // A list, because nested safepoints add and remove.
};

}  // namespace porthole
