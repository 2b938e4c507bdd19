#include "cli/target/web_socket.h"

#include <fmt/core.h>

#include <boost/asio/generic/stream_protocol.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <csignal>
#include <stdexcept>

#include "formats/byte_source.h"
#include "formats/json_fields.h"

namespace porthole::cli {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using Clock = std::chrono::steady_clock;
using Protocol = asio::generic::stream_protocol;
using beast::error_code;

constexpr std::chrono::seconds answer_timeout{10};
constexpr std::size_t max_message_size = std::size_t{2} << 30;  // A profile comes as one message.

/// `timeout` and `npm` pass one Ctrl-C on twice.
constexpr std::chrono::milliseconds interrupt_echo{300};

struct Endpoint {
  Protocol::endpoint endpoint;
  std::string host_header;  // Inspectors accept only an IP address or localhost here.
};

std::string path_in_listing(std::string_view listing) {
  const cdp::JsonDocument document = formats::parse_field(listing, "/json/list");
  for (const cdp::JsonValue target : formats::as_array(document.root(), "/json/list")) {
    const auto member = target.find("webSocketDebuggerUrl");
    if (!member) continue;
    // The rest of the URL may be wrong from here, as behind a tunnel.
    const std::string_view url = formats::as_string(*member, "webSocketDebuggerUrl");
    return std::string(url.substr(std::min(url.find('/', std::size("ws://")), url.size())));
  }
  return "";
}

}  // namespace

class WebSocket::Impl {
 public:
  explicit Impl(const Address& address)
      : name_(address.socket_path.empty() ? address.host + ':' + address.port
                                          : "unix:" + address.socket_path) {
    const Endpoint peer = connect(address);
    std::string path = address.url_path;
    if (path.empty()) {
      path = discover(peer);
      check(connect_to(peer.endpoint), "cannot connect to");
    }
    stream_.read_message_max(max_message_size);
    stream_.auto_fragment(false);  // Node drops a client that sends fragments.
    beast::websocket::response_type response;
    const error_code error = complete([&](auto done) {
      stream_.async_handshake(response, peer.host_header, path, std::move(done));
    });
    if (error == beast::websocket::error::upgrade_declined) {
      throw std::runtime_error(
          fmt::format("{} refused the connection with HTTP {}; is the URL from an earlier run?",
                      name_, response.result_int()));
    }
    check(error, "no inspector answers at");
  }

  void send(std::string_view text) {
    check(complete([&](auto done) { stream_.async_write(asio::buffer(text), std::move(done)); }),
          "lost the connection to");
  }

  std::optional<std::string_view> receive(std::chrono::milliseconds timeout) {
    if (!is_reading_) {
      is_reading_ = true;
      buffer_.clear();
      stream_.async_read(buffer_, [this](error_code error, std::size_t) { read_result_ = error; });
    }
    const int interrupts = interrupt_count_;
    run_until(timeout, [&] { return read_result_ || interrupt_count_ != interrupts; });
    if (!read_result_) return std::nullopt;
    is_reading_ = false;
    check(*std::exchange(read_result_, std::nullopt), "lost the connection to");
    return std::string_view(static_cast<const char*>(buffer_.data().data()), buffer_.size());
  }

  void catch_interrupts() {
    signals_.add(SIGINT);
    signals_.add(SIGTERM);
    // Under nohup, the recording is meant to outlast its terminal.
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) signals_.add(SIGHUP);
    await_interrupt();
  }

  int interrupt_count() const { return interrupt_count_; }

 private:
  void await_interrupt() {
    signals_.async_wait([this](error_code error, int) {
      if (error) return;
      if (Clock::now() - last_interrupt_ > interrupt_echo) ++interrupt_count_;
      last_interrupt_ = Clock::now();
      await_interrupt();
    });
  }

  void run_until(Clock::duration timeout, auto is_done) {
    const Clock::time_point deadline = Clock::now() + timeout;
    io_.restart();
    while (!is_done() && io_.run_one_until(deadline) > 0) {
    }
  }

  /// Runs one operation to its end, or closes the socket if that takes too long.
  error_code complete(auto start) {
    std::optional<error_code> result;
    start([&result](error_code error, auto&&...) { result = error; });
    const auto is_done = [&] { return result.has_value(); };
    run_until(answer_timeout, is_done);
    if (result) return *result;
    socket().close();
    run_until(answer_timeout, is_done);
    return asio::error::timed_out;
  }

  void check(error_code error, std::string_view failure) const {
    if (!error) return;
    throw std::runtime_error(fmt::format("{} {}: {}", failure, name_, error.message()));
  }

  Protocol::socket& socket() { return stream_.next_layer(); }

  error_code connect_to(const Protocol::endpoint& endpoint) {
    socket().close();
    const error_code error =
        complete([&](auto done) { socket().async_connect(endpoint, std::move(done)); });
    if (!error && endpoint.protocol().family() != AF_UNIX) {
      socket().set_option(asio::ip::tcp::no_delay(true));
    }
    return error;
  }

  Endpoint connect(const Address& address) {
    std::vector<Endpoint> candidates;
    error_code error;
    if (address.socket_path.empty()) {
      asio::ip::tcp::resolver resolver(io_);
      for (const auto& entry : resolver.resolve(address.host, address.port, error)) {
        const asio::ip::address ip = entry.endpoint().address();
        const std::string host = ip.is_v6() ? '[' + ip.to_string() + ']' : ip.to_string();
        candidates.push_back({entry.endpoint(), host + ':' + address.port});
      }
      check(error, "cannot find");
    } else {
      candidates.push_back(
          {asio::local::stream_protocol::endpoint(address.socket_path), "localhost"});
    }
    for (const Endpoint& candidate : candidates) {
      error = connect_to(candidate.endpoint);
      if (!error) return candidate;
    }
    throw std::runtime_error(fmt::format("cannot connect to {}: {}; was it started with --inspect?",
                                         name_, error.message()));
  }

  std::string discover(const Endpoint& peer) {
    http::request<http::empty_body> request(http::verb::get, "/json/list", 11);
    request.set(http::field::host, peer.host_header);
    check(complete([&](auto done) { http::async_write(socket(), request, std::move(done)); }),
          "no inspector answers at");
    http::response<http::string_body> response;
    check(complete(
              [&](auto done) { http::async_read(socket(), buffer_, response, std::move(done)); }),
          "no inspector answers at");

    std::string path;
    try {
      if (response.result() == http::status::ok) path = path_in_listing(response.body());
    } catch (const formats::FormatError& error) {
      throw std::runtime_error(fmt::format("no inspector answers at {}: {}", name_, error.what()));
    }
    if (!path.empty()) return path;
    throw std::runtime_error(
        fmt::format("{} lists no target (HTTP {}); if it is an inspector, give the ws:// URL that "
                    "it printed",
                    name_, response.result_int()));
  }

  std::string name_;
  asio::io_context io_;
  beast::flat_buffer buffer_;
  beast::websocket::stream<Protocol::socket, /*deflateSupported=*/false> stream_{io_};
  bool is_reading_ = false;
  std::optional<error_code> read_result_;
  asio::signal_set signals_{io_};
  int interrupt_count_ = 0;
  Clock::time_point last_interrupt_;
};

WebSocket::WebSocket(const Address& address) : impl_(std::make_unique<Impl>(address)) {}
WebSocket::~WebSocket() = default;

void WebSocket::send(std::string_view text) { impl_->send(text); }

std::optional<std::string_view> WebSocket::receive(std::chrono::milliseconds timeout) {
  return impl_->receive(timeout);
}

void WebSocket::catch_interrupts() { impl_->catch_interrupts(); }
int WebSocket::interrupt_count() const { return impl_->interrupt_count(); }

}  // namespace porthole::cli
