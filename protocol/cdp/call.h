// One request while its handler runs: the parameters, and the reply being written.
#pragma once

#include <memory>

#include "cdp/message.h"
#include "cdp/params.h"

namespace porthole::cdp {

struct Reply {
  RequestId id;
  std::string message;
  std::unique_ptr<MessageSource> preamble;  // May be null.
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
