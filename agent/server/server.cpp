// All of the agent's Beast and Asio, which are slow to compile: accepting, handshakes, WebSockets.
#include "server/server.h"

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>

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
    close_after(limits().handshake_time);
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
  /// Continues with `step`, unless the operation or the step fails, which ends the connection.
  struct Continuation {
    void operator()(ErrorCode error = {}, std::size_t = 0) const {
      if (self->hung_up_) return;
      try {
        error ? self->hang_up() : (*self.*step)();
      } catch (const std::exception& exception) {
        self->close();
        self->dispatcher_.target().options.log(exception.what());
      }
    }

    std::shared_ptr<Peer> self;
    void (Peer::*step)();
  };

  Continuation then(void (Peer::*step)()) { return {shared_from_this(), step}; }
  const Limits& limits() const { return dispatcher_.target().options.limits; }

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
      connection_ =
          dispatcher_.connect([executor = stream_.get_executor(), weak = weak_from_this()] {
            asio::post(executor, [weak] {
              if (const auto self = weak.lock()) self->then (&Peer::on_output)();
            });
          });
    } catch (const std::runtime_error& refusal) {
      return respond({HttpAnswer::Unavailable, refusal.what()});
    }
    stream_.auto_fragment(false);  // A server's frame is not masked, so it goes out uncopied.
    stream_.read_message_max(limits().message_bytes);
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

  void on_output() {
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
    wait_for_peer();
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
      try {
        io_.run();
      } catch (const std::exception& exception) {
        options_.log(exception.what());
      }
    }
  }

  void stop() {
    stopping_ = true;
    watch_.cancel();
    retry_.cancel();
    while (!handshakes_.empty()) drop_oldest_handshake();
  }

  void wait_for_peer() {
    watch_.async_wait(Watch::wait_read, [this](ErrorCode) { accept(); });
  }

  void accept() {
    if (stopping_) return;
    Listener::Accepted accepted = listener_.accept();
    if (!accepted.socket) {
      return errno == EAGAIN ? wait_for_peer() : retry_later(errno);
    }
    failing_ = false;
    asio::post(io_, [this] { accept(); });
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
  }

  /// With no descriptor to spare, the socket stays readable, and waiting on it would spin.
  void retry_later(int error) {
    retry_.expires_after(accept_retry);
    retry_.async_wait([this](ErrorCode) { accept(); });
    if (error == ECONNABORTED || std::exchange(failing_, true)) return;
    options_.log("Cannot accept a client for now: " + std::generic_category().message(error));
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
  Watch watch_{io_.get_executor(), listener_.descriptor()};
  Deadline retry_{io_.get_executor()};
  std::deque<std::weak_ptr<Peer>> handshakes_;
  bool failing_ = false;
  bool stopping_ = false;
  std::thread thread_;
};

Server::Server(Dispatcher& dispatcher, const ListenOptions& options)
    : impl_(std::make_unique<Impl>(dispatcher, options)) {}

Server::~Server() = default;

Endpoint Server::endpoint() const { return impl_->endpoint(); }

}  // namespace porthole
