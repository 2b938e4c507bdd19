// Binds a TCP port, or a unix socket that only its owner can use.
#include "server/listener.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <filesystem>
#include <memory>

namespace porthole {
namespace {

constexpr int socket_flags = SOCK_CLOEXEC | SOCK_NONBLOCK;

void enable(const Descriptor& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.get(), level, option, &on, sizeof on);
}

/// Whether the file is a socket that a program left behind when it was killed.
bool is_abandoned(const sockaddr_un& name) {
  struct stat status{};
  if (lstat(name.sun_path, &status) != 0 || !S_ISSOCK(status.st_mode)) return false;
  const Descriptor probe(socket(AF_UNIX, SOCK_STREAM | socket_flags, 0));
  return connect(probe.get(), reinterpret_cast<const sockaddr*>(&name), sizeof name) != 0 &&
         errno == ECONNREFUSED;
}

}  // namespace

Listener::Listener(ListenAddress address) : address_(std::move(address)) {
  address_.unix_path.empty() ? bind_tcp() : bind_unix();
  check(listen(socket_.get(), SOMAXCONN));
}

Listener::~Listener() {
  if (!address_.unix_path.empty()) unlink(address_.unix_path.c_str());
}

void Listener::open(int family) {
  const auto no_fork = CloseOnFork::hold_off_forks();
  socket_ = Descriptor(socket(family, SOCK_STREAM | socket_flags, 0));
  check(socket_.get());
  close_on_fork_.emplace(socket_.get());
}

void Listener::bind_tcp() {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const std::string port = std::to_string(*address_.tcp.port);
  if (const int error = getaddrinfo(address_.tcp.host.c_str(), port.c_str(), &hints, &found)) {
    fail(gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> list(found, freeaddrinfo);
  // Clients that are told "localhost" do not all try IPv6.
  while (found->ai_family != AF_INET && found->ai_next) found = found->ai_next;

  open(found->ai_family);
  enable(socket_, SOL_SOCKET, SO_REUSEADDR);
  // Accepted sockets inherit these two.
  enable(socket_, SOL_SOCKET, SO_KEEPALIVE);
  enable(socket_, IPPROTO_TCP, TCP_NODELAY);
  check(bind(socket_.get(), found->ai_addr, found->ai_addrlen));

  sockaddr_storage bound{};
  socklen_t length = sizeof bound;
  check(getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&bound), &length));
  static_assert(offsetof(sockaddr_in, sin_port) == offsetof(sockaddr_in6, sin6_port));
  address_.tcp.port = ntohs(reinterpret_cast<const sockaddr_in&>(bound).sin_port);
  local_ = is_local(bound);
}

void Listener::bind_unix() {
  std::string& path = address_.unix_path;
  sockaddr_un name{.sun_family = AF_UNIX};
  if (path.size() >= sizeof name.sun_path) fail("the path is too long for a socket");
  path.copy(name.sun_path, path.size());
  path = std::filesystem::absolute(path).string();

  open(AF_UNIX);
  // Linux gives the file the socket's mode, so it is never open to others, not for a moment.
  check(fchmod(socket_.get(), S_IRUSR | S_IWUSR));
  if (is_abandoned(name)) unlink(name.sun_path);
  check(bind(socket_.get(), reinterpret_cast<const sockaddr*>(&name), sizeof name));
}

Listener::Accepted Listener::accept() {
  Accepted accepted;
  socklen_t length = sizeof accepted.peer;
  accepted.socket = Descriptor(
      accept4(socket_.get(), reinterpret_cast<sockaddr*>(&accepted.peer), &length, socket_flags));
  return accepted;
}

void Listener::check(int result) const {
  if (result < 0) fail(std::generic_category().message(errno));
}

void Listener::fail(const std::string& cause) const {
  const std::string& path = address_.unix_path;
  throw std::runtime_error("Cannot listen on " + (path.empty() ? address_.tcp.to_string() : path) +
                           ": " + cause);
}

}  // namespace porthole
