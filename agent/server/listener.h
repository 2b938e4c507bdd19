// The listening socket. It is made without Asio, which cannot set close-on-exec atomically.
#pragma once

#include "server/address.h"
#include "server/socket.h"

namespace porthole {

class Listener {
 public:
  struct Accepted {
    Descriptor socket;  // If there is none, errno says why.
    sockaddr_storage peer{};
  };

  /// Throws std::runtime_error, naming the address and the cause.
  explicit Listener(ListenAddress address);
  /// Removes a unix socket's file.
  ~Listener();

  /// With the port that was picked, or the socket's absolute path.
  const ListenAddress& address() const { return address_; }
  /// Whether only this machine can connect.
  bool local() const { return local_; }
  int descriptor() const { return socket_.get(); }

  /// Does not block.
  Accepted accept();

 private:
  void bind_tcp();
  void bind_unix();
  void open(int family);
  [[noreturn]] void fail(const std::string& cause) const;
  void check(int result) const;

  ListenAddress address_;
  bool local_ = true;
  Descriptor socket_;
  std::optional<CloseOnFork> close_on_fork_;
};

}  // namespace porthole
