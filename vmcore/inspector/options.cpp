#include "inspector/options.h"

#include <CLI/CLI.hpp>

#include "inspector/signals.h"

namespace demovm {
namespace {

using Start = InspectorOptions::Start;

void add_listening_flags(CLI::App& app, InspectorOptions& options) {
  // A flag, not an option, so that it takes a value only after `=` and never the script's name.
  const auto add_start = [&](const std::string& name, Start start, const std::string& help) {
    app.add_flag(name, help)->each([&options, start](const std::string& address) {
      options.start = std::max(options.start, start);
      if (address != "true") options.listen.address = address;
    });
  };
  add_start("--inspect", Start::Listening,
            "Listen for DevTools on 127.0.0.1:9229, or on =[HOST:]PORT or =unix:PATH");
  add_start("--inspect-wait", Start::Waiting, "The same, and run once a client has attached");
  add_start("--inspect-brk", Start::WaitingForBreakpoint,
            "As --inspect-wait: there are no breakpoints");
  app.add_option("--inspect-port", options.listen.address, "Where SIGUSR1 opens the inspector")
      ->option_text("[HOST:]PORT");
  app.add_option("--inspect-allow-origin", options.listen.allowed_origins,
                 "Admit web pages from this origin; may be repeated")
      ->allow_extra_args(false)
      ->option_text("ORIGIN");
  app.add_option_function<std::vector<std::string>>(
         "--inspect-publish-uid",
         [&options](const std::vector<std::string>& places) {
           using Discovery = porthole::ListenOptions::Discovery;
           const bool over_http = std::ranges::count(places, "http") != 0;
           options.listen.discovery = over_http ? Discovery::Everyone : Discovery::Nobody;
           options.prints_banner = std::ranges::count(places, "stderr") != 0;
         },
         "Where the secret URL is shown; http shows it to other machines too")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"stderr", "http"}))
      ->option_text("stderr,http");
}

/// For a flag that looks as if it took the file's name.
CLI::Validator named_by(const std::string& option) {
  return {[option](const std::string& value) {
            return value == "true" ? "" : "it takes no value; " + option + " names the file";
          },
          ""};
}

void add_profile_flags(CLI::App& app, const std::string& flag, ProfileFileOptions& options,
                       const std::string& help, const std::string& interval_unit,
                       const std::string& interval_help) {
  CLI::Option* const enabled =
      app.add_flag(flag, options.enabled, help)->check(named_by(flag + "-name"));
  app.add_option(flag + "-dir", options.folder, "Its folder, which is made if need be")
      ->needs(enabled)
      ->option_text("DIR");
  app.add_option(flag + "-name", options.name, "Its file name")
      ->needs(enabled)
      ->option_text("NAME");
  app.add_option(flag + "-interval", options.interval, interval_help)
      ->needs(enabled)
      ->check(CLI::Range(1U, ~0U))
      ->option_text(interval_unit + " (" + std::to_string(options.interval) + ")");
}

void add_tick_log_flags(CLI::App& app, InspectorOptions& options) {
  CLI::Option* const enabled =
      app.add_flag("--prof", options.ticks.enabled, "Write a tick log, for `porthole ticks`")
          ->check(named_by("--logfile"));
  app.add_option("--logfile", options.ticks.name, "Its file name; one ending in .gz compresses it")
      ->needs(enabled)
      ->option_text("NAME");
  app.add_option("--prof-sampling-interval", options.ticks.interval,
                 "Microseconds between its ticks")
      ->needs(enabled)
      ->check(CLI::Range(1U, ~0U))
      ->option_text("US (" + std::to_string(options.ticks.interval) + ")");
  app.add_flag("--log-producers", options.logs_producers,
               "Also log which call paths made the objects that are alive at the end")
      ->needs(enabled);
  // Node needs it to take --logfile as it is given, which demovm always does.
  app.add_flag("--no-logfile-per-isolate")->group("");
}

void add_file_flags(CLI::App& app, InspectorOptions& options) {
  add_profile_flags(app, "--cpu-prof", options.cpu, "Write a CPU profile at the end", "US",
                    "Microseconds between its samples");
  add_profile_flags(app, "--heap-prof", options.heap, "Write an allocation profile at the end",
                    "BYTES", "Mean bytes between its samples");
  add_tick_log_flags(app, options);
  app.add_option_function<std::string>(
         "--heapsnapshot-signal",
         [&options](const std::string& name) {
           options.snapshot_signal = signal_named(name);
           if (options.snapshot_signal) return;
           throw CLI::ValidationError("--heapsnapshot-signal",
                                      name + " is not a signal that can be used; try SIGUSR2");
         },
         "Write a heap snapshot at each such signal")
      ->option_text("SIGNAL");
  app.add_option("--heapsnapshot-near-heap-limit", options.snapshots_near_limit,
                 "Write a heap snapshot on reaching the heap limit, at most N times")
      ->option_text("N");
  app.add_flag("--heapsnapshot-redact", options.redacts_snapshots,
               "Leave the program's data out of every heap snapshot");
  app.add_option("--diagnostic-dir", options.folder, "The folder for all of these files")
      ->option_text("DIR");
}

}  // namespace

void add_inspector_flags(CLI::App& app, InspectorOptions& options) {
  app.option_defaults()->group("Inspector");
  add_listening_flags(app, options);
  app.option_defaults()->group("Profiles in files");
  add_file_flags(app, options);
  app.option_defaults()->group("Options");
}

}  // namespace demovm
