// All of the agent's Beast and Asio, which are slow to compile: accepting, handshakes, WebSockets.
#include "server/server.h"

#include <boost/asio/bind_allocator.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <memory_resource>

#include "agent_thread.h"
#include "server/discovery.h"
#include "server/listener.h"
#include "session/dispatcher.h"

namespace porthole {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;

using Executor = asio::io_context::executor_type;
using Protocol = asio::generic::stream_protocol;
using Clock = std::chrono::steady_clock;
using Deadline = asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor>;
using ErrorCode = boost::system::error_code;

/// How long a client has to read its last messages, and so the longest that it can delay an exit.
constexpr std::chrono::milliseconds linger{500};
constexpr std::chrono::milliseconds accept_retry{100};
/// A buffer that has grown beyond this is given back when its connection falls idle.
constexpr std::size_t idle_buffer_bytes = 64 * 1024;

/// Beast would close the socket after a close frame with input still unread, and the reset that
/// follows would destroy that frame. So its teardown is left out, in favour of Peer::hang_up.
struct Socket : asio::basic_stream_socket<Protocol, Executor> {
  using basic_stream_socket::basic_stream_socket;

  template <typename Handler>
  friend void async_teardown(boost::beast::role_type, Socket& socket, Handler&& handler) {
    asio::post(socket.get_executor(),
               boost::beast::bind_front_handler(std::forward<Handler>(handler), ErrorCode()));
  }
};

/// One socket: an HTTP request, then either a response or a WebSocket. Its pending operations own
/// it.
class Peer : public std::enable_shared_from_this<Peer> {
 public:
  Peer(Executor executor, Listener::Accepted accepted, const Discovery& discovery,
       Dispatcher& dispatcher)
      : discovery_(discovery),
        dispatcher_(dispatcher),
        address_(accepted.peer),
        close_on_fork_(accepted.socket.get()),
        stream_(executor),
        deadline_(executor) {
    stream_.next_layer().assign(Protocol(address_.ss_family, 0), accepted.socket.get());
    accepted.socket.release();
  }

  void start() {
    close_after(options().limits.handshake_time);
    http::async_read(stream_.next_layer(), input_, parser_, then(&Peer::on_request));
  }

  bool in_handshake() const { return !connection_ && stream_.next_layer().is_open(); }

  void close() {
    hung_up_ = true;
    ErrorCode ignored;
    ignored = stream_.next_layer().close(ignored);
    deadline_.cancel();
    connection_.reset();
  }

 private:
  /// Continues with `step`. The connection ends if the operation or the step fails, or if Beast
  /// runs out of memory on the way and drops its continuation.
  class Continuation {
   public:
    Continuation(std::shared_ptr<Peer> peer, void (Peer::*step)())
        : peer_(std::move(peer)), step_(step) {}
    Continuation(Continuation&&) = default;
    ~Continuation() {
      if (peer_) logging_failure(peer_->options().log, [&] { peer_->close(); });
    }

    void operator()(ErrorCode error = {}, std::size_t = 0) {
      if (!peer_->hung_up_) error ? peer_->hang_up() : (*peer_.*step_)();
      peer_.reset();
    }

   private:
    std::shared_ptr<Peer> peer_;
    void (Peer::*step_)();
  };

  Continuation then(void (Peer::*step)()) { return {shared_from_this(), step}; }
  const AgentOptions& options() const { return dispatcher_.target().options; }

  void close_after(Clock::duration delay) {
    deadline_.expires_after(delay);
    deadline_.async_wait([self = shared_from_this()](ErrorCode cancelled) {
      if (!cancelled && self->deadline_.expiry() <= Clock::now()) self->close();
    });
  }

  void begin_ending() {
    if (!std::exchange(ending_, true)) close_after(linger);
  }

  /// Sends no more, and throws input away until the other side has closed too.
  void hang_up() {
    hung_up_ = true;
    connection_.reset();
    begin_ending();
    ErrorCode error;
    stream_.next_layer().shutdown(Socket::shutdown_send, error) ? close() : discard_input();
  }

  void discard_input() {
    discarded_.resize(idle_buffer_bytes);
    stream_.next_layer().async_read_some(asio::buffer(discarded_),
                                         [self = shared_from_this()](ErrorCode error, std::size_t) {
                                           error ? self->close() : self->discard_input();
                                         });
  }

  std::vector<std::string_view> headers(http::field name) const {
    std::vector<std::string_view> values;
    const auto [first, last] = parser_.get().equal_range(name);
    for (auto field = first; field != last; ++field) values.emplace_back(field->value());
    return values;
  }

  void on_request() {
    const auto& request = parser_.get();
    const HttpAnswer answer = discovery_.answer({.method = request.method_string(),
                                                 .target = request.target(),
                                                 .hosts = headers(http::field::host),
                                                 .origins = headers(http::field::origin),
                                                 .upgrade = websocket::is_upgrade(request),
                                                 .peer = address_});
    if (answer.status != HttpAnswer::Upgrade) return respond(answer);
    try {
      connection_ = dispatcher_.connect([this] { wake(); });
    } catch (const std::runtime_error& refusal) {
      return respond({HttpAnswer::Unavailable, refusal.what()});
    }
    stream_.auto_fragment(false);  // A server's frame is not masked, so it goes out uncopied.
    stream_.read_message_max(options().limits.message_bytes);
    stream_.async_accept(request, then(&Peer::on_upgraded));
  }

  void respond(const HttpAnswer& answer) {
    response_.result(answer.status);
    response_.set(http::field::content_type, answer.status == HttpAnswer::Ok
                                                 ? "application/json; charset=UTF-8"
                                                 : "text/plain; charset=UTF-8");
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.keep_alive(false);
    response_.body() = answer.body + '\n';
    response_.prepare_payload();
    http::async_write(stream_.next_layer(), response_, then(&Peer::hang_up));
  }

  void on_upgraded() {
    if (!ending_) deadline_.expires_at(Clock::time_point::max());
    input_.clear();
    read();
    write();
  }

  void read() { stream_.async_read(input_, then(&Peer::on_read)); }

  void on_read() {
    connection_->receive({static_cast<const char*>(input_.data().data()), input_.size()});
    input_.clear();
    if (input_.capacity() > idle_buffer_bytes) input_.shrink_to_fit();
    read();
  }

  /// From any thread, for as long as the connection lives. It cannot fail, because it takes no
  /// memory but the room that is set aside for one call.
  void wake() {
    if (waking_.exchange(true)) return;
    auto self = weak_from_this().lock();
    if (!self) return;
    wake_memory_.release();
    asio::post(executor_, asio::bind_allocator(std::pmr::polymorphic_allocator<>(&wake_memory_),
                                               Continuation(std::move(self), &Peer::on_output)));
  }

  void on_output() {
    waking_ = false;
    if (connection_->end_reason()) begin_ending();
    if (idle_) write();
  }

  /// One write is in flight at a time, and the next message is made only when it has completed.
  /// That is the backpressure, and it lets the other clients have their turns.
  void write() {
    idle_ = false;
    const auto end_reason = connection_->end_reason();
    if (connection_->next(output_)) {
      stream_.async_write(asio::buffer(output_), then(&Peer::write));
    } else if (end_reason) {
      stream_.async_close({websocket::close_code::going_away, *end_reason}, then(&Peer::hang_up));
    } else {
      idle_ = true;
      if (output_.capacity() > idle_buffer_bytes) std::string().swap(output_);
    }
  }

  const Discovery& discovery_;
  Dispatcher& dispatcher_;
  const sockaddr_storage address_;
  const CloseOnFork close_on_fork_;
  websocket::stream<Socket, /*deflateSupported=*/false> stream_;
  Deadline deadline_;
  boost::beast::flat_buffer input_;
  http::request_parser<http::empty_body> parser_;
  http::response<http::string_body> response_;

  const Executor executor_ = stream_.get_executor();
  std::atomic<bool> waking_ = false;
  std::array<std::byte, 256> wake_room_;
  std::pmr::monotonic_buffer_resource wake_memory_{wake_room_.data(), wake_room_.size()};

  std::unique_ptr<Connection> connection_;
  std::string output_;
  std::string discarded_;
  bool idle_ = false;
  bool ending_ = false;
  bool hung_up_ = false;
};

}  // namespace

class Server::Impl {
 public:
  Impl(Dispatcher& dispatcher, const ListenOptions& options)
      : dispatcher_(dispatcher),
        listener_(ListenAddress::parse(options.address)),
        discovery_(options_, options, listener_.address()) {
    thread_ = start_thread("porthole-io", [this] { run(); });
  }

  ~Impl() {
    try {
      asio::post(io_, [this] { stop(); });
    } catch (...) {
      io_.stop();  // With no memory to say goodbye, the sockets are just closed.
    }
    thread_.join();
  }

  Endpoint endpoint() const { return discovery_.endpoint(listener_.local()); }

 private:
  /// Lets Asio watch a descriptor that it does not own.
  struct Watch : asio::posix::basic_stream_descriptor<Executor> {
    using basic_stream_descriptor::basic_stream_descriptor;
    ~Watch() { release(); }
  };

  void run() {
    while (!io_.stopped()) {
      logging_failure(options_.log, [&] {
        if (!will_accept_) accept();
        io_.run();
      });
      if (!will_accept_ && !stopping_) std::this_thread::sleep_for(accept_retry);
    }
  }

  void stop() {
    stopping_ = true;
    work_.reset();
    watch_.cancel();
    retry_.cancel();
    while (!handshakes_.empty()) drop_oldest_handshake();
  }

  void accept() {
    will_accept_ = false;
    if (stopping_) return;
    if (const int error = admit_next(); error == 0) {
      asio::post(io_, [this] { accept(); });
    } else if (error == EAGAIN) {
      watch_.async_wait(Watch::wait_read, [this](ErrorCode) { accept(); });
    } else {
      retry_later(error);
    }
    will_accept_ = true;
  }

  /// Returns 0, or the errno that says why nobody was accepted.
  int admit_next() {
    const auto no_fork = CloseOnFork::hold_off_forks();
    Listener::Accepted accepted = listener_.accept();
    if (!accepted.socket) return errno;
    failing_ = false;
    std::erase_if(handshakes_, [](const std::weak_ptr<Peer>& weak) {
      const auto peer = weak.lock();
      return !peer || !peer->in_handshake();
    });
    // Refusing the newest instead would let a few silent sockets lock everyone out.
    if (!handshakes_.empty() && handshakes_.size() >= options_.limits.handshakes) {
      drop_oldest_handshake();
    }
    const auto peer =
        std::make_shared<Peer>(io_.get_executor(), std::move(accepted), discovery_, dispatcher_);
    handshakes_.push_back(peer);
    peer->start();
    return 0;
  }

  /// With no descriptor to spare, the socket stays readable, and waiting on it would spin.
  void retry_later(int error) {
    if (error != ECONNABORTED && !std::exchange(failing_, true)) {
      options_.log("Cannot accept a client for now: " + std::generic_category().message(error));
    }
    retry_.expires_after(accept_retry);
    retry_.async_wait([this](ErrorCode) { accept(); });
  }

  void drop_oldest_handshake() {
    const auto peer = handshakes_.front().lock();
    handshakes_.pop_front();
    if (peer && peer->in_handshake()) peer->close();
  }

  Dispatcher& dispatcher_;
  const AgentOptions& options_ = dispatcher_.target().options;
  Listener listener_;
  const Discovery discovery_;
  asio::io_context io_{1};
  asio::executor_work_guard<Executor> work_{io_.get_executor()};
  Watch watch_{io_.get_executor(), listener_.descriptor()};
  Deadline retry_{io_.get_executor()};
  std::deque<std::weak_ptr<Peer>> handshakes_;
  bool will_accept_ = false;  // A call of `accept` is pending, unless memory ran out for that.
  bool failing_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

Server::Server(Dispatcher& dispatcher, const ListenOptions& options)
    : impl_(std::make_unique<Impl>(dispatcher, options)) {}

Server::~Server() = default;

Endpoint Server::endpoint() const { return impl_->endpoint(); }

}  // namespace porthole
