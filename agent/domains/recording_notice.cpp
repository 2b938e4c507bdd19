#include "domains/recording_notice.h"

#include "clock.h"
#include "domains/console_feed.h"
#include "session/failure.h"
#include "session/session.h"

namespace porthole {

OnEarlyEnd warn_on_early_end(Session& session, std::string_view recording) {
  return [&session, recording](std::string_view reason) {
    const Log& log = session.target().options.log;
    logging_failure(log, [&] {
      const std::string text = early_end_message(recording, reason);
      log(text);
      session.notify("Runtime.consoleAPICalled", [&](cdp::JsonWriter& json) {
        json.member("type", "warning");
        json.begin_array("args");
        json.begin_object();
        json.member("type", "string");
        json.member("value", text);
        json.end_object();
        json.end_array();
        json.member("executionContextId", execution_context_id);
        json.member("timestamp", epoch_ms());
      });
    });
  };
}

}  // namespace porthole
