// Serves the sessions by turns, one request each.
#include "session/dispatcher.h"

#include <algorithm>
#include <utility>

#include "session/failure.h"

namespace porthole {
namespace {

constexpr const char* program_ended = "The program has ended";
constexpr std::chrono::milliseconds patience{20};
/// After so many turns the safepoint returns, so that a flood cannot hold a waiting host for ever.
constexpr int max_rounds = 64;

class ChannelConnection final : public Connection {
 public:
  explicit ChannelConnection(std::shared_ptr<Channel> channel) : channel_(std::move(channel)) {}
  ~ChannelConnection() override { channel_->leave(); }

  void receive(std::string_view message) override { channel_->receive(message); }
  bool next(std::string& message) override { return channel_->next(message); }
  std::optional<std::string> end_reason() const override { return channel_->end_reason(); }

 private:
  std::shared_ptr<Channel> channel_;
};

bool is_finished(const std::shared_ptr<Channel>& channel) { return channel->finished(); }

}  // namespace

Dispatcher::Execution::Execution(Dispatcher& dispatcher, const Session& session)
    : dispatcher_(dispatcher),
      session_(session),
      outer_(dispatcher.innermost_),
      patience_(dispatcher.timers_.after(patience, [this] { patience_.reset(); })) {
  dispatcher_.innermost_ = this;
}

std::unique_ptr<Connection> Dispatcher::connect(std::function<void()> on_output) {
  const std::lock_guard lock(mutex_);
  if (ended_) throw std::runtime_error(program_ended);
  std::erase_if(channels_, is_finished);
  std::erase_if(arrivals_, is_finished);
  if (channels_.size() >= target_.options.limits.clients) {
    throw std::runtime_error("Too many clients are connected");
  }
  auto channel = std::make_shared<Channel>(target_.options, doorbell_, std::move(on_output));
  auto connection = std::make_unique<ChannelConnection>(channel);
  channels_.push_back(channel);
  arrivals_.push_back(channel);
  return connection;
}

bool Dispatcher::has_clients() const {
  const std::lock_guard lock(mutex_);
  return !std::ranges::all_of(channels_, is_finished);
}

std::size_t Dispatcher::streams() const {
  const std::lock_guard lock(mutex_);
  std::size_t streams = 0;
  for (const auto& channel : channels_) streams += channel->streams();
  return streams;
}

void Dispatcher::end_all() {
  std::unique_lock lock(mutex_);
  ended_ = true;
  const auto channels = std::exchange(channels_, {});
  lock.unlock();
  for (const auto& channel : channels) channel->end(program_ended);
}

void Dispatcher::end_sessions_in_child() {
  sessions_.remove_if([](const Session& session) { return !session.running(); });
}

void Dispatcher::serve() {
  bool& must_terminate = innermost_ ? innermost_->must_terminate_ : must_terminate_program_;
  for (int round = 0; round < max_rounds; ++round) {
    if (is_inherited()) return end_sessions_in_child();  // A request's own script has forked.
    update_sessions();
    run_timers();
    if (std::exchange(must_terminate, false)) {
      // What else waits must not run until the script has unwound.
      target_.evaluator().terminate();
      break;
    }
    if (innermost_ && innermost_->patience_) return;
    if (!run_round()) return;
  }
  doorbell_.ring();
}

void Dispatcher::update_sessions() {
  sessions_.remove_if([](const Session& session) { return session.finished(); });
  std::unique_lock lock(mutex_);
  const auto arrivals = std::exchange(arrivals_, {});
  lock.unlock();
  for (const auto& channel : arrivals) {
    if (!channel->finished())
      channel->end_on_failure([&] { sessions_.emplace_back(*this, channel); });
  }
}

void Dispatcher::run_timers() {
  const auto now = Timers::Clock::now();
  while (const auto task = timers_.take_due(now)) logging_failure(target_.options.log, *task);
}

bool Dispatcher::run_round() {
  bool ran = false;
  for (Session& session : sessions_) {
    if (!is_inherited()) ran |= session.run_next();
  }
  return ran;
}

void Dispatcher::for_each_domain(const std::function<void(Domain&)>& visit) {
  for (Session& session : sessions_) session.for_each_domain(visit);
}

void Dispatcher::limit_time(std::chrono::milliseconds limit) {
  innermost_->time_limit_ =
      timers_.after(limit, [execution = innermost_] { execution->must_terminate_ = true; });
}

void Dispatcher::terminate_script() {
  Execution* const interrupted = innermost_->outer_;
  Execution* own = interrupted;
  while (own && &own->session_ != &innermost_->session_) own = own->outer_;
  Execution* const ending = own && !own->must_terminate_ ? own : interrupted;
  (ending ? ending->must_terminate_ : must_terminate_program_) = true;
}

}  // namespace porthole
