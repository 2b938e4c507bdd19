// Where a target listens, as a user gives it.
#pragma once

#include <string>
#include <string_view>

namespace porthole::cli {

struct Address {
  std::string host;  // Without brackets.
  std::string port;
  std::string socket_path;  // In place of host and port.
  std::string url_path;     // Empty if the target must be asked for it.
};

/// Reads HOST:PORT, PORT, unix:PATH, or a ws://, ws+unix:// or http:// URL. Throws
/// std::runtime_error.
Address parse_address(std::string_view text);

}  // namespace porthole::cli
