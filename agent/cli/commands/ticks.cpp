// `porthole ticks`: reports on a tick log.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/commands/commands.h"
#include "cli/commands/tick_views.h"
#include "cli/io/input_file.h"
#include "cli/io/output_file.h"
#include "cli/io/text.h"
#include "cli/io/units.h"
#include "formats/profile_writers.h"

namespace porthole::cli {
namespace {

namespace tick_log = formats::tick_log;

constexpr std::size_t problems_shown = 20;

struct Arguments {
  std::string log;
  std::string from;
  std::string to;
  std::string state;
  std::string output;
  std::size_t depth = analysis::TickReportOptions().depth;
  ReportOptions report;
};

std::int64_t parse_time_us(const std::string& option, const std::string& text) {
  if (text == "0" || text == "0s" || text == "0ms") return 0;
  if (const auto time = parse_duration(text)) return std::chrono::microseconds(*time).count();
  throw std::runtime_error(fmt::format("{}: '{}' is not a time such as 500ms or 2s", option, text));
}

analysis::TickReportOptions report_options(const Arguments& arguments) {
  analysis::TickReportOptions options{.depth = arguments.depth,
                                      .profile = !arguments.output.empty()};
  if (!arguments.from.empty()) options.from_us = parse_time_us("--from", arguments.from);
  if (!arguments.to.empty()) options.to_us = parse_time_us("--to", arguments.to);
  if (options.to_us < options.from_us) throw std::runtime_error("--to is earlier than --from");
  if (!arguments.state.empty()) {
    const auto* name = std::ranges::find(vm_state_names, arguments.state);
    options.state = static_cast<tick_log::State>(name - vm_state_names.begin());
  }
  return options;
}

analysis::TickReport read_log(const Arguments& arguments, LogProblems& problems) {
  const analysis::TickReportOptions options = report_options(arguments);
  InputFile file(arguments.log);
  tick_log::Reader log(file, [&problems](std::uint64_t line, std::string_view what) {
    if (++problems.count <= problems_shown) problems.first.push_back({line, std::string(what)});
  });
  try {
    return analysis::process_ticks(log, options);
  } catch (const formats::FormatError& error) {
    const std::string detail = problems.first.empty()
                                   ? ""
                                   : fmt::format(" (line {}: {})", problems.first.front().line,
                                                 problems.first.front().what);
    throw std::runtime_error(
        fmt::format("cannot read {}: {}{}", arguments.log, error.what(), detail));
  }
}

void warn(const std::string& path, const LogProblems& problems) {
  for (const auto& [line, what] : problems.first) {
    note(fmt::format("porthole: {}: skipped line {}: {}", path, line, what));
  }
  if (problems.count > problems.first.size()) {
    note(fmt::format("porthole: {}: skipped {} lines in all", path, format_count(problems.count)));
  }
}

void save(const formats::CpuProfile& profile, const std::string& path) {
  std::string text;
  cdp::JsonWriter json(text);
  formats::write(json, profile);
  OutputFile file(path);
  file.write(text);
  file.commit();
}

ExitCode run(const Arguments& arguments) {
  refuse_to_replace(arguments.log, arguments.output);
  LogProblems problems;
  const analysis::TickReport report = read_log(arguments, problems);
  warn(arguments.log, problems);
  if (report.profile) save(*report.profile, arguments.output);
  if (arguments.output == "-") return ExitCode::Success;
  if (arguments.report.json) {
    print_json(
        [&](cdp::JsonWriter& json) { write_ticks(json, report, problems, arguments.report); });
  } else {
    print_ticks(report, arguments.report);
  }
  return ExitCode::Success;
}

}  // namespace

void add_ticks(CommandLine& line) {
  const auto arguments = std::make_shared<Arguments>();
  Command command = line.add("ticks", "Report on a tick log, such as --prof writes", R"(Examples:
  porthole ticks isolate-0x5f3a-1234-v8.log
  porthole ticks app.log.gz --from 2s --to 10s --state js
  porthole ticks app.log -o app.cpuprofile)");
  arguments->report.declare(command);
  command.required("LOG", arguments->log, "From demovm, Node or another host; plain or gzipped")
      .option("--from", arguments->from, "Leave out ticks before this time, such as 1.5s")
      .option("--to", arguments->to, "Leave out ticks after this time")
      .option("--state", arguments->state, "Count only one VM state, such as js, gc or idle")
      .choices("--state", {vm_state_names.begin(), vm_state_names.end()})
      .option("--depth", arguments->depth, "Levels in the bottom-up trees")
      .option("-o,--output", arguments->output, "Also save a .cpuprofile, for DevTools")
      .on_run([arguments] { return run(*arguments); });
}

}  // namespace porthole::cli
