// One request while its handler runs: the parameters, and the reply being written.
#pragma once

#include <memory>

#include "cdp/message.h"
#include "cdp/params.h"

namespace porthole::cdp {

struct Reply {
  RequestId id;
  std::string message;
  // Either may be null.
  std::unique_ptr<MessageSource> preamble;
  std::function<void()> once_queued;
};

/// The reply is sent when the handler returns. If the handler throws, an error is sent instead.
class Call {
 public:
  Call(RequestId id, Params params);

  const Params& params() const { return params_; }
  /// Inside the reply's open `result` object.
  JsonWriter& result() { return json_; }

  /// Sends the source's messages first. If it throws, the reply becomes an error.
  void reply_after(std::unique_ptr<MessageSource> source) { reply_.preamble = std::move(source); }
  /// For a step that cannot be undone, such as dropping what the reply holds. It must not throw.
  void once_queued(std::function<void()> step) { reply_.once_queued = std::move(step); }
  /// Sends nothing now: the handler takes on the duty to answer this id later.
  RequestId defer();

  /// Empty if deferred.
  std::optional<Reply> finish();

 private:
  Params params_;
  Reply reply_;
  JsonWriter json_{reply_.message};
  bool deferred_ = false;
};

}  // namespace porthole::cdp
