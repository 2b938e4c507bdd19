// Opens and closes the envelope around a handler's result.
#include "cdp/call.h"

namespace porthole::cdp {

Call::Call(RequestId id, Params params) : params_(params), reply_{id} {
  json_.begin_object();
  json_.member("id", static_cast<std::int64_t>(id));
  json_.begin_object("result");
}

RequestId Call::defer() {
  deferred_ = true;
  return reply_.id;
}

std::optional<Reply> Call::finish() {
  if (deferred_) return std::nullopt;
  json_.end_object();
  json_.end_object();
  return std::move(reply_);
}

}  // namespace porthole::cdp
