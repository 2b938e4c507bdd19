#include "cli/target/address.h"

#include <fmt/core.h>

#include <charconv>
#include <cstdint>
#include <stdexcept>

namespace porthole::cli {
namespace {

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  const bool has_prefix = text.starts_with(prefix);
  if (has_prefix) text.remove_prefix(prefix.size());
  return has_prefix;
}

bool is_port(std::string_view text) {
  std::uint16_t port = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), port).ptr;
  return end == text.data() + text.size() && port != 0;
}

}  // namespace

Address parse_address(std::string_view text) {
  std::string_view rest = text;
  if (remove_prefix(rest, "unix:") && !rest.empty()) return {.socket_path = std::string(rest)};
  if (remove_prefix(rest, "ws+unix://")) {
    const std::size_t colon = rest.rfind(":/");
    return {.socket_path = std::string(rest.substr(0, colon)),
            .url_path = std::string(colon == std::string_view::npos ? "" : rest.substr(colon + 1))};
  }

  Address address{.host = "127.0.0.1"};
  const bool is_web_socket = remove_prefix(rest, "ws://");
  if (is_web_socket || remove_prefix(rest, "http://")) {
    const std::size_t slash = std::min(rest.find('/'), rest.size());
    if (is_web_socket && slash + 1 < rest.size()) address.url_path = rest.substr(slash);
    rest = rest.substr(0, slash);
  }
  if (const std::size_t colon = rest.rfind(':'); colon != std::string_view::npos) {
    std::string_view host = rest.substr(0, colon);
    if (host.ends_with(']') && remove_prefix(host, "[")) host.remove_suffix(1);
    if (!host.empty()) address.host = host;
    rest.remove_prefix(colon + 1);
  }
  if (!is_port(rest) || address.host.find('/') != std::string::npos) {
    throw std::runtime_error(
        fmt::format("'{}' is not a target; give HOST:PORT, a ws:// URL or unix:PATH", text));
  }
  address.port = rest;
  return address;
}

}  // namespace porthole::cli
