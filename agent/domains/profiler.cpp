// The Profiler domain: CPU profiles, asked for by the client or by console.profile, and coverage.
#include <algorithm>

#include "domains/coverage.h"
#include "domains/domains.h"
#include "domains/recording_notice.h"
#include "domains/source_location.h"
#include "formats/profile_writers.h"
#include "session/session.h"

namespace porthole {
namespace {

using cdp::Call;

/// Each gets every sample, so a program that forgets console.profileEnd in a loop must be stopped.
constexpr std::size_t max_console_profiles = 16;

class ProfilerDomain final : public Domain {
 public:
  explicit ProfilerDomain(Session& session) : session_(session) {}

  void enable(Call&) { enabled_ = true; }

  void disable(Call&) {
    enabled_ = false;
    recording_.reset();
    console_profiles_.clear();
    coverage_.stop();
  }

  void set_sampling_interval(Call& call) {
    if (recording_ || !console_profiles_.empty()) {
      throw cdp::Error("Cannot change sampling interval when profiling.");
    }
    const std::int64_t interval = *call.params().integer("interval");
    if (interval < 0) throw cdp::Error("Invalid sampling interval");
    options_.interval = std::chrono::microseconds(interval);
  }

  void start(Call&) {
    check_enabled();
    if (!recording_) recording_ = record();
  }

  void stop(Call& call) {
    if (!recording_) throw cdp::Error("No recording profiles found");
    call.result().key("profile");
    formats::write(call.result(), recording_->profile());
    call.once_queued([this] { recording_.reset(); });
  }

  void start_coverage(Call& call) {
    check_enabled();
    coverage_.start(call);
  }

  void take_coverage(Call& call) { coverage_.take(call.result()); }
  void stop_coverage(Call&) { coverage_.stop(); }
  void get_best_effort_coverage(Call& call) { coverage_.best_effort(call); }

  void on_program_end() override {
    if (!coverage_.wants_updates()) return;
    session_.notify("Profiler.preciseCoverageDeltaUpdate", [&](cdp::JsonWriter& json) {
      json.member("occasion", "programEnd");
      coverage_.take(json);
    });
  }

  void on_console_profile(std::string_view title, Location where) override {
    if (!enabled_) return;
    if (console_profiles_.size() == max_console_profiles) {
      throw cdp::Error("console.profile was ignored, because too many profiles are running");
    }
    console_profiles_.push_back({++last_console_id_, std::string(title), record()});
    session_.notify("Profiler.consoleProfileStarted",
                    [&](cdp::JsonWriter& json) { console_profiles_.back().identify(json, where); });
  }

  /// Without a title it ends the latest.
  void on_console_profile_end(std::string_view title, Location where) override {
    const auto found = std::find_if(
        console_profiles_.rbegin(), console_profiles_.rend(),
        [&](const ConsoleProfile& profile) { return title.empty() || profile.title == title; });
    if (found == console_profiles_.rend()) return;
    session_.notify("Profiler.consoleProfileFinished", [&](cdp::JsonWriter& json) {
      found->identify(json, where);
      json.key("profile");
      formats::write(json, found->recording->profile());
    });
    console_profiles_.erase(std::next(found).base());
  }

 private:
  struct ConsoleProfile {
    void identify(cdp::JsonWriter& json, Location where) const {
      json.member("id", std::to_string(id));
      json.begin_object("location");
      write_location(json, where);
      json.end_object();
      if (!title.empty()) json.member("title", title);
    }

    std::uint64_t id;
    std::string title;
    std::unique_ptr<CpuRecording> recording;
  };

  void check_enabled() const {
    if (!enabled_) throw cdp::Error("Profiler is not enabled");
  }

  std::unique_ptr<CpuRecording> record() {
    return session_.target().instruments.record_cpu(options_,
                                                    warn_on_early_end(session_, "The CPU profile"));
  }

  Session& session_;
  bool enabled_ = false;
  CpuProfileOptions options_;
  std::unique_ptr<CpuRecording> recording_;
  std::vector<ConsoleProfile> console_profiles_;
  std::uint64_t last_console_id_ = 0;
  Coverage coverage_{session_.target()};
};

}  // namespace

DomainDefinition profiler_domain() {
  using enum cdp::Type;
  using cdp::optional, cdp::required;
  using Self = ProfilerDomain;
  return define_domain<Self>({
      .name = "Profiler",
      .methods =
          {
              {"enable", &Self::enable},
              {"disable", &Self::disable},
              {"setSamplingInterval",
               &Self::set_sampling_interval,
               {required("interval", Integer)}},
              {"start", &Self::start},
              {"stop", &Self::stop, {}, {required("profile", Object)}},
              {"startPreciseCoverage",
               &Self::start_coverage,
               {optional("callCount", Boolean), optional("detailed", Boolean),
                optional("allowTriggeredUpdates", Boolean)},
               {required("timestamp", Number)}},
              {"takePreciseCoverage",
               &Self::take_coverage,
               {},
               {required("result", Array), required("timestamp", Number)}},
              {"stopPreciseCoverage", &Self::stop_coverage},
              {"getBestEffortCoverage",
               &Self::get_best_effort_coverage,
               {},
               {required("result", Array)}},
          },
      .events =
          {
              {"preciseCoverageDeltaUpdate",
               {required("timestamp", Number), required("occasion", String),
                required("result", Array)}},
              {"consoleProfileStarted",
               {required("id", String), required("location", Object), optional("title", String)}},
              {"consoleProfileFinished",
               {required("id", String), required("location", Object), required("profile", Object),
                optional("title", String)}},
          },
  });
}

}  // namespace porthole
