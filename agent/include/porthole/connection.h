// One client's end of the protocol, for a host that carries CDP over a transport of its own.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace porthole {

/// Any thread may use it, and it may outlive its Agent. Destroying it disconnects the client,
/// which ends its recordings and cancels its snapshots.
class Connection {
 public:
  virtual ~Connection() = default;

  /// Takes one message from the client. It waits for the VM's next safepoint.
  virtual void receive(std::string_view message) = 0;
  /// Replaces `message` with the next one for the client, or returns false. Snapshots are
  /// formatted here, a chunk a call, so call it as the transport drains, one thread at a time.
  virtual bool next(std::string& message) = 0;
  /// Why the agent has ended the connection, if it has. `next` may still hold last messages.
  virtual std::optional<std::string> end_reason() const = 0;
};

}  // namespace porthole
