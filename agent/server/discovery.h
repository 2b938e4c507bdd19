// Decides who gets in, and answers the HTTP requests by which clients find the program.
#pragma once

#include <porthole/options.h>

#include "server/address.h"

namespace porthole {

struct HttpRequest {
  std::string_view method;
  std::string_view target;
  // Each header as often as it was given.
  std::vector<std::string_view> hosts;
  std::vector<std::string_view> origins;
  bool upgrade = false;
  sockaddr_storage peer{};
};

struct HttpAnswer {
  enum Status : unsigned {
    Upgrade = 101,
    Ok = 200,
    BadRequest = 400,
    Forbidden = 403,
    NotFound = 404,
    MethodNotAllowed = 405,
    Unavailable = 503,
  };

  Status status;
  std::string body;  // JSON if Ok, else a sentence.
};

class Discovery {
 public:
  Discovery(const AgentOptions& agent, ListenOptions options, ListenAddress address);

  HttpAnswer answer(const HttpRequest& request) const;
  /// `local` says that only this machine can connect.
  Endpoint endpoint(bool local) const;

 private:
  bool admits_host(std::string_view header) const;
  bool admits_origin(std::string_view header) const;
  bool is_own_path(std::string_view path) const;
  std::string websocket_url(std::string_view authority) const;
  std::string devtools_url(std::string_view authority, std::string_view page = "js_app") const;
  HttpAnswer list(const HttpRequest& request) const;

  const AgentOptions& agent_;
  ListenOptions options_;
  ListenAddress address_;
  std::string id_;  // The secret.
};

}  // namespace porthole
