// One client's view of the host's call counts: the coverage methods of the Profiler domain.
#pragma once

#include <porthole/scripts.h>

#include <map>

#include "cdp/call.h"

namespace porthole {

class Target;

/// The host counts calls all the time, so a recording is only a baseline to subtract.
class Coverage {
 public:
  explicit Coverage(Target& target) : target_(target) {}

  void start(cdp::Call& call);
  /// Reports what has run since the last call, or since the start.
  void take(cdp::JsonWriter& json);
  /// Whether the client has asked for reports that it did not request.
  bool wants_updates() const { return recording_ && recording_->triggered_updates; }
  void stop() { recording_.reset(); }
  /// Reports which functions have ever run.
  void best_effort(cdp::Call& call);

 private:
  struct Baseline {
    std::uint32_t count = 0;
    bool reported = false;
  };

  struct Recording {
    bool call_counts = false;  // Otherwise each function is reported once, with a count of 1.
    bool triggered_updates = false;
    std::map<ScriptId, std::vector<Baseline>> baselines;

    /// Turns totals into what is to be reported, and moves the baseline up to them.
    void advance(ScriptId script, std::vector<FunctionCalls>& functions);
  };

  std::vector<FunctionCalls> calls(ScriptId script) const;
  void write(cdp::JsonWriter& json, Recording& recording) const;

  Target& target_;
  std::optional<Recording> recording_;
};

}  // namespace porthole
