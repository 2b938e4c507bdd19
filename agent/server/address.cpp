// Parses addresses strictly, since a Host header's is echoed in discovery's URLs.
#include "server/address.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>
#include <stdexcept>

#include "domains/decimal.h"

namespace porthole {
namespace {

enum class Port : std::uint16_t {};

constexpr std::string_view default_host = "127.0.0.1";
constexpr std::uint16_t default_port = 9229;

bool is_name_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '.' ||
         c == '-' || c == '_';
}

bool parses_as(int family, const std::string& host) {
  in6_addr address{};
  return inet_pton(family, host.c_str(), &address) == 1;
}

}  // namespace

std::optional<Authority> Authority::parse(std::string_view text) {
  Authority authority;
  if (text.starts_with('[')) {
    const std::size_t bracket = text.find(']');
    if (bracket == std::string_view::npos) return std::nullopt;
    authority.host = text.substr(1, bracket - 1);
    if (!parses_as(AF_INET6, authority.host)) return std::nullopt;
    text.remove_prefix(bracket + 1);
  } else {
    authority.host = text.substr(0, text.find(':'));
    if (!std::ranges::all_of(authority.host, is_name_character)) return std::nullopt;
    text.remove_prefix(authority.host.size());
  }
  if (text.empty()) return authority;
  const auto port = text.starts_with(':') ? from_decimal<Port>(text.substr(1)) : std::nullopt;
  if (!port) return std::nullopt;
  authority.port = static_cast<std::uint16_t>(*port);
  return authority;
}

std::string Authority::to_string() const {
  const std::string name = host.find(':') == std::string::npos ? host : '[' + host + ']';
  return port ? name + ':' + std::to_string(*port) : name;
}

ListenAddress ListenAddress::parse(std::string_view text) {
  constexpr std::string_view unix_scheme = "unix:";
  if (text.starts_with(unix_scheme) && text != unix_scheme) {
    return {.unix_path = std::string(text.substr(unix_scheme.size()))};
  }
  const bool port_only = !text.empty() && text.find_first_not_of("0123456789") == text.npos;
  auto tcp = Authority::parse(std::string(port_only ? ":" : "").append(text));
  if (!tcp) {
    throw std::invalid_argument("'" + std::string(text) +
                                "' is no address: expected [HOST:]PORT, with a port up to 65535, "
                                "or unix:PATH");
  }
  if (tcp->host.empty()) tcp->host = default_host;
  if (!tcp->port) tcp->port = default_port;
  return {.tcp = *tcp};
}

bool is_ip_address(const std::string& host) {
  return parses_as(AF_INET, host) || parses_as(AF_INET6, host);
}

bool is_local(const sockaddr_storage& address) {
  if (address.ss_family == AF_INET) {
    const in_addr& ip = reinterpret_cast<const sockaddr_in&>(address).sin_addr;
    return ntohl(ip.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  if (address.ss_family == AF_INET6) {
    const in6_addr& ip = reinterpret_cast<const sockaddr_in6&>(address).sin6_addr;
    constexpr int mapped_ipv4_offset = 12;
    return IN6_IS_ADDR_LOOPBACK(&ip) ||
           (IN6_IS_ADDR_V4MAPPED(&ip) && ip.s6_addr[mapped_ipv4_offset] == IN_LOOPBACKNET);
  }
  return address.ss_family == AF_UNIX;
}

}  // namespace porthole
