// Runs one client's requests in order, and sees that each gets exactly one reply.
#include "session/session.h"

#include "domains/domains.h"
#include "session/dispatcher.h"
#include "session/failure.h"

namespace porthole {

Session::Session(Dispatcher& dispatcher, std::shared_ptr<Channel> channel)
    : dispatcher_(dispatcher),
      channel_(std::move(channel)),
      objects_(target()),
      domains_(domain_definitions().size()) {}

Target& Session::target() const { return dispatcher_.target(); }

void Session::notify(std::string_view method, const cdp::MemberWriter& write_params) {
  channel_->send(cdp::event_message(method, write_params));
}

Timers& Session::timers() const { return dispatcher_.timers(); }

void Session::check_capture_limit() const {
  const Limits& limits = target().options.limits;
  if (!channel_->open()) throw cdp::Error("The client has left");
  if (channel_->streams() >= limits.client_captures) {
    throw cdp::Error("Too many snapshots are waiting for this client to read them");
  }
  if (dispatcher_.streams() >= limits.captures) {
    throw cdp::Error("Too many snapshots are waiting for their clients to read them");
  }
}

void Session::resume(cdp::RequestId id, Continuation continuation) {
  resumptions_.emplace_back(id, std::move(continuation));
  dispatcher_.doorbell().ring();
}

bool Session::run_next() {
  if (depth_ == 0 && !resumptions_.empty() && !backlogged()) {
    const auto resumption = std::move(resumptions_.front());
    resumptions_.pop_front();
    answer(resumption.first, "an awaited request", [&] {
      cdp::Call call(resumption.first, {});
      resumption.second(call);
      return call.finish();
    });
    return true;
  }
  if (depth_ == 0) {
    const auto request = channel_->take_request();
    if (request) run(*request);
    return request.has_value();
  }
  // These may overtake, or a client could never stop its own endless loop. All go at once, since
  // one that was left over would end the program.
  bool ran = false;
  for (; const auto request = channel_->take_request("Runtime.terminateExecution"); ran = true) {
    run(*request);
  }
  return ran;
}

void Session::run(const cdp::Request& request) {
  answer(request.id, request.method, [&] {
    const cdp::MethodTable::Entry entry = method_table().find(request.method);
    cdp::Call call(request.id, {request.document.root().find("params"), entry.method.parameters});
    std::unique_ptr<Domain>& domain = domains_[entry.domain];
    if (!domain) domain = domain_definitions()[entry.domain].create(*this);
    entry.method.handler(*domain, call);
    return call.finish();
  });
}

void Session::answer(cdp::RequestId id, std::string_view activity,
                     const std::function<std::optional<cdp::Reply>()>& make_reply) {
  ++depth_;
  channel_->end_on_failure([&] {
    try {
      const Dispatcher::Execution execution(dispatcher_, *this);
      auto reply = make_reply();
      if (!reply) return;
      const auto once_queued = std::move(reply->once_queued);
      channel_->send(std::move(*reply));
      if (once_queued) once_queued();
    } catch (...) {
      channel_->send(cdp::error_message(id, current_error(activity, target().options.log)));
    }
  });
  --depth_;
}

void Session::for_each_domain(const std::function<void(Domain&)>& visit) {
  for (const auto& domain : domains_) {
    if (domain) logging_failure(target().options.log, [&] { visit(*domain); });
  }
}

}  // namespace porthole
