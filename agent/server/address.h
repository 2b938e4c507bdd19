// Addresses as users write them, and as the Host header gives them.
#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <optional>
#include <string>

namespace porthole {

struct Authority {
  std::string host;  // Without brackets.
  std::optional<std::uint16_t> port;

  /// Reads HOST, HOST:PORT or [IPV6]:PORT. The host may be empty.
  static std::optional<Authority> parse(std::string_view text);
  std::string to_string() const;
};

struct ListenAddress {
  Authority tcp;
  std::string unix_path;  // If it is not empty, `tcp` is unused.

  /// Reads ListenOptions::address. Throws std::invalid_argument.
  static ListenAddress parse(std::string_view text);
};

bool is_ip_address(const std::string& host);
/// True for loopback addresses and unix sockets.
bool is_local(const sockaddr_storage& address);

}  // namespace porthole
