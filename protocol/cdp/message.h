// The envelopes of CDP: requests in; replies, errors and events out.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "cdp/error.h"
#include "cdp/json_document.h"
#include "cdp/json_writer.h"

namespace porthole::cdp {

enum class RequestId : std::int64_t {};

struct Request {
  RequestId id;
  std::string method;
  JsonDocument document;
};

/// A message that is no request. It has an id only if the message plainly gave one.
struct Rejection {
  std::optional<RequestId> id;
  Error error;
};

std::variant<Request, Rejection> parse_request(std::string_view message, std::size_t max_depth);

/// Writes the members of an object that is already open.
using MemberWriter = std::function<void(JsonWriter&)>;

std::string event_message(std::string_view method, const MemberWriter& write_params);
std::string error_message(std::optional<RequestId> id, const Error& error);

/// Makes a run of messages on demand, so that they never all exist at once. It is called, and may
/// be destroyed, on another thread than the one that made it.
class MessageSource {
 public:
  virtual ~MessageSource() = default;
  /// Appends one whole message to `message`, which is empty but keeps its capacity from call to
  /// call. Returns false when none is left.
  virtual bool next(std::string& message) = 0;
};

}  // namespace porthole::cdp
