// The access rules of docs/security.md, applied to HTTP and WebSocket requests alike.
#include "server/discovery.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>

#include "domains/domains.h"
#include "random_id.h"

namespace porthole {
namespace {

using enum HttpAnswer::Status;

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return boost::algorithm::iequals(a, b, std::locale::classic());
}

std::string_view without_final_slash(std::string_view text) {
  return text.substr(0, text.size() - (text.ends_with('/') ? 1 : 0));
}

}  // namespace

Discovery::Discovery(const AgentOptions& agent, ListenOptions options, ListenAddress address)
    : agent_(agent), options_(std::move(options)), address_(std::move(address)), id_(random_id()) {}

HttpAnswer Discovery::answer(const HttpRequest& request) const {
  if (request.hosts.size() != 1 || !admits_host(request.hosts.front())) {
    return {BadRequest, "The Host header must be localhost or an IP address."};
  }
  if (!std::ranges::all_of(request.origins, [&](auto origin) { return admits_origin(origin); })) {
    return {Forbidden, "This Origin is not among those allowed. Send none, or have it allowed."};
  }
  if (request.method != "GET") return {MethodNotAllowed, "Only GET is served."};

  const auto path = without_final_slash(request.target.substr(0, request.target.find('?')));
  if (request.upgrade) {
    return is_own_path(path) ? HttpAnswer{Upgrade} : HttpAnswer{BadRequest, "No such target."};
  }
  if (path == "/json" || path == "/json/list") return list(request);
  if (path == "/json/protocol") return {Ok, method_table().schema()};
  if (path == "/json/version") {
    return {Ok, R"({"Browser":"Porthole/)" PORTHOLE_VERSION R"(","Protocol-Version":"1.3"})"};
  }
  return {NotFound, "Not found. /json/list describes the program."};
}

/// A web page can make any DNS name of its own lead here, so names are refused, except the one
/// that the user listens on. The port is free, for the sake of tunnels.
bool Discovery::admits_host(std::string_view header) const {
  const auto authority = Authority::parse(header);
  if (!authority || authority->host.empty()) return false;
  return is_ip_address(authority->host) || equal_ignoring_case(authority->host, "localhost") ||
         equal_ignoring_case(authority->host, address_.tcp.host);
}

bool Discovery::admits_origin(std::string_view header) const {
  return header == "devtools://devtools" ||
         std::ranges::any_of(options_.allowed_origins, [&](std::string_view allowed) {
           return equal_ignoring_case(header, without_final_slash(allowed));
         });
}

/// It takes as long for a near miss as for a far one.
bool Discovery::is_own_path(std::string_view path) const {
  if (path.size() != id_.size() + 1 || path.front() != '/') return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < id_.size(); ++i) difference |= path[i + 1] ^ id_[i];
  return difference == 0;
}

std::string Discovery::websocket_url(std::string_view authority) const {
  return std::string("ws://").append(authority).append("/").append(id_);
}

std::string Discovery::devtools_url(std::string_view authority, std::string_view page) const {
  std::string url = "devtools://devtools/bundled/";
  return url.append(page).append(".html?v8only=true&ws=").append(authority).append("/").append(id_);
}

HttpAnswer Discovery::list(const HttpRequest& request) const {
  using enum ListenOptions::Discovery;
  if (options_.discovery == Nobody ||
      (options_.discovery == ThisMachine && !is_local(request.peer))) {
    return {Forbidden, "The target's id is not published here. The program printed its URL."};
  }
  // Through a tunnel, only the client knows the address that works.
  const std::string_view authority = request.hosts.front();
  HttpAnswer answer{Ok};
  cdp::JsonWriter json(answer.body);
  json.begin_array();
  json.begin_object();
  json.member("id", id_);
  json.member("type", "node");  // DevTools' dedicated window attaches to nothing else.
  json.member("title", agent_.title);
  json.member("description", "Porthole");
  json.member("url", agent_.url);
  json.member("webSocketDebuggerUrl", websocket_url(authority));
  json.member("devtoolsFrontendUrl", devtools_url(authority));
  json.member("devtoolsFrontendUrlCompat", devtools_url(authority, "inspector"));
  json.end_object();
  json.end_array();
  return answer;
}

Endpoint Discovery::endpoint(bool local) const {
  const bool is_unix = !address_.unix_path.empty();
  const std::string authority = address_.tcp.to_string();
  Endpoint endpoint{is_unix ? "ws+unix://" + address_.unix_path + ":/" + id_
                            : websocket_url(authority)};
  endpoint.banner = "Debugger listening on " + endpoint.url + '\n';
  if (!is_unix) {
    endpoint.banner += "In Chrome, open chrome://inspect or " + devtools_url(authority) + '\n';
  }
  if (local) return endpoint;
  endpoint.banner +=
      "Warning: other machines can reach this port, and whoever has the id can run code. ";
  endpoint.banner += options_.discovery == ListenOptions::Discovery::Everyone
                         ? "/json/list gives the id to anyone who asks.\n"
                         : "/json/list does not give them the id.\n";
  return endpoint;
}

}  // namespace porthole
