// The HTTP and WebSocket server, on an I/O thread of its own.
#pragma once

#include <porthole/options.h>

#include <memory>

namespace porthole {

class Dispatcher;

class Server {
 public:
  /// Throws if it cannot listen.
  Server(Dispatcher& dispatcher, const ListenOptions& options);
  /// The dispatcher must have ended its connections. Their clients get a moment to read what is
  /// left for them.
  ~Server();

  Endpoint endpoint() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace porthole
