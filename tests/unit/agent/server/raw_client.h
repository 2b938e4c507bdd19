// A WebSocket client small enough to misbehave. It serves the agent while it waits for bytes.
#pragma once

#include <netinet/in.h>
#include <sys/un.h>

#include "agent/test_client.h"
#include "server/socket.h"

namespace porthole::test {

class RawClient {
 public:
  enum Opcode : unsigned char { More = 0, Text = 1, Binary = 2, Close = 8, Ping = 9, Pong = 10 };

  struct Frame {
    Opcode opcode;
    std::string payload;

    int close_code() const {
      REQUIRE(opcode == Close);
      return static_cast<unsigned char>(payload.at(0)) << 8 |
             static_cast<unsigned char>(payload.at(1));
    }
  };

  /// Connects to the server that `url` names, and sends nothing.
  RawClient(Agent& agent, const std::string& url)
      : agent_(agent), path_(url.substr(url.rfind('/'))) {
    const std::size_t colon = url.rfind(':');
    if (const std::string_view scheme = "ws+unix://"; url.starts_with(scheme)) {
      sockaddr_un name{.sun_family = AF_UNIX};
      url.copy(name.sun_path, colon - scheme.size(), scheme.size());
      connect_to(AF_UNIX, name);
    } else {
      const auto port = static_cast<std::uint16_t>(std::stoi(url.substr(colon + 1)));
      connect_to(AF_INET, sockaddr_in{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}});
    }
  }

  void send_bytes(std::string_view bytes) {
    REQUIRE(::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes));
  }

  /// Returns the status line and the headers.
  std::string get(const std::string& path, const std::string& headers = "") {
    send_get(path, headers);
    return read_head();
  }

  void request_upgrade(const std::string& headers = "") {
    send_get(path_, headers +
                        "Upgrade: WebSocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n");
  }
  std::string try_upgrade(const std::string& headers = "") {
    request_upgrade(headers);
    return read_head();
  }
  void upgrade() { REQUIRE_THAT(try_upgrade(), Catch::StartsWith("HTTP/1.1 101")); }

  /// For payloads under 64 KiB. The mask is zero.
  void send(const std::string& payload, Opcode opcode = Text, bool last = true) {
    std::string frame(1, static_cast<char>(opcode | (last ? 0x80 : 0)));
    if (payload.size() < 126) {
      frame += static_cast<char>(0x80 | payload.size());
    } else {
      frame += {'\xFE', static_cast<char>(payload.size() >> 8), static_cast<char>(payload.size())};
    }
    send_bytes(frame + std::string(4, '\0') + payload);
  }

  /// Each of the server's messages must be one frame.
  Frame receive() {
    const std::string head = read(2);
    REQUIRE((head[0] & 0x80) != 0);
    std::size_t length = head[1] & 0x7F;
    if (length >= 126) {
      const std::string bytes = read(length == 126 ? 2 : 8);
      length = 0;
      for (const char byte : bytes) length = length << 8 | static_cast<unsigned char>(byte);
    }
    return {static_cast<Opcode>(head[0] & 0xF), read(length)};
  }

  void check_served() {
    send(request(1, "Runtime.evaluate", member("expression", "1")));
    CHECK(at(receive().payload, "result.result.value") == "1");
  }

  std::string read(std::size_t count) {
    serve_until(agent_, [&] { return !fill(count) || buffer_.size() >= count; });
    REQUIRE(buffer_.size() >= count);
    return std::exchange(buffer_, {});
  }

  /// Reads to the end, and returns what was left.
  std::string read_until_closed() {
    serve_until(agent_, [&] { return !poll(); });
    return std::exchange(buffer_, {});
  }

  /// Takes in what has come. False once the server has closed.
  bool poll() { return fill(SIZE_MAX); }
  bool has_received(std::string_view bytes) const { return buffer_.find(bytes) != buffer_.npos; }

  /// Leaves with a reset, as a killed process may.
  void vanish() {
    const linger abrupt{1, 0};
    setsockopt(socket_.get(), SOL_SOCKET, SO_LINGER, &abrupt, sizeof abrupt);
    socket_ = Descriptor();
  }

 private:
  void send_get(const std::string& path, const std::string& headers) {
    send_bytes("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n");
  }

  std::string read_head() {
    std::string head;
    while (!head.ends_with("\r\n\r\n")) head += read(1);
    return head;
  }

  void connect_to(int family, const auto& name) {
    socket_ = Descriptor(socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0));
    REQUIRE(connect(socket_.get(), reinterpret_cast<const sockaddr*>(&name), sizeof name) == 0);
  }

  /// Reads what has come, up to `count` bytes in all. False once the server has closed.
  bool fill(std::size_t count) {
    std::array<char, 65536> bytes;
    while (buffer_.size() < count) {
      const std::size_t wanted = std::min(bytes.size(), count - buffer_.size());
      const ssize_t got = recv(socket_.get(), bytes.data(), wanted, MSG_DONTWAIT);
      if (got <= 0) return got < 0 && errno == EAGAIN;
      buffer_.append(bytes.data(), got);
    }
    return true;
  }

  Agent& agent_;
  std::string path_;
  Descriptor socket_;
  std::string buffer_;
};

}  // namespace porthole::test
