// `porthole summary`: what a snapshot or a profile is made of.
#include "analysis/heap/summary.h"

#include <fmt/core.h>

#include "analysis/profile/hot_functions.h"
#include "cli/commands/commands.h"
#include "cli/commands/report.h"
#include "cli/io/progress.h"
#include "cli/io/table.h"
#include "cli/io/units.h"

namespace porthole::cli {
namespace {

using namespace analysis;

constexpr std::size_t usual_rows = 20;
constexpr std::size_t usual_dominators = 10;
constexpr std::size_t usual_callers = 3;

struct Options {
  std::string file;
  ReportOptions report;
};

struct SnapshotReport {
  const HeapSnapshot& snapshot;
  HeapSummary summary;
  std::vector<RetainerPath> paths;  // To each dominator.
  ScriptNames scripts;
};

SnapshotReport analyze(const HeapSnapshot& snapshot, const ReportOptions& options,
                       Progress& progress) {
  progress.update(0, 4);
  SnapshotReport report{snapshot, summarize(snapshot, options.top_or(usual_dominators))};
  progress.update(3, 4);
  const RetainerTree tree(snapshot);
  for (const auto& dominator : report.summary.dominators) {
    report.paths.push_back(path_to(tree, dominator.node));
  }
  report.scripts = find_script_names(snapshot);
  progress.clear();
  return report;
}

void write_snapshot(cdp::JsonWriter& json, const SnapshotReport& report,
                    const ReportOptions& options) {
  const auto& [snapshot, summary, paths, scripts] = report;
  const Classes& classes = summary.classification;
  json.member("kind", "snapshot");
  json.member("nodes", snapshot.node_count());
  json.member("edges", snapshot.edge_targets.size());
  json.member("objects", summary.object_count);
  json.member("size", summary.total_size);
  json.begin_array("classes");
  for (const auto& totals : options.shown(summary.classes, usual_rows)) {
    json.begin_object();
    write_class(json, classes.all[totals.index], scripts);
    json.member("count", totals.count);
    json.member("shallow", totals.shallow);
    json.member("retained", totals.retained);
    json.end_object();
  }
  json.end_array();
  json.begin_array("dominators");
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const auto [node, shallow, retained] = summary.dominators[i];
    json.begin_object();
    json.member("id", snapshot.node_ids[node]);
    json.member("class", classes.of(node).name);
    json.member("shallow", shallow);
    json.member("retained", retained);
    write_path(json, paths[i]);
    json.end_object();
  }
  json.end_array();
}

void print_snapshot(const SnapshotReport& report, const ReportOptions& options) {
  const auto& [snapshot, summary, paths, scripts] = report;
  const Classes& classes = summary.classification;
  fmt::print("{} in {}\n\n", format_bytes(summary.total_size),
             counted(summary.object_count, "object"));

  Table by_class({{"Retained"}, {"%"}, {"Shallow"}, {"Count"}, {"Class", Align::Left}});
  const auto shown = options.shown(summary.classes, usual_rows);
  for (const auto& totals : shown) {
    by_class.add({format_bytes(totals.retained),
                  format_percent(totals.retained, summary.total_size), format_bytes(totals.shallow),
                  format_count(totals.count), format_class(classes.all[totals.index], scripts)});
  }
  fmt::print("{}", by_class.render());
  print_remainder(shown.size(), summary.classes.size());

  Table biggest({{"Retained"}, {"%"}, {"Id"}, {"Biggest dominators", Align::Left}});
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const auto [node, shallow, retained] = summary.dominators[i];
    biggest.add({format_bytes(retained), format_percent(retained, summary.total_size),
                 fmt::format("@{}", snapshot.node_ids[node]),
                 fmt::format("{}, held by {}", classes.of(node).name, format_path(paths[i]))});
  }
  fmt::print("\n{}", biggest.render());
}

bool is_time(const StackProfile& profile) {
  return profile.main_measure().unit == StackProfile::Unit::Microseconds;
}

std::int64_t total_of(const StackProfile& profile) {
  std::int64_t total = 0;
  for (const auto& charge : profile.charges) total += profile.main_amount(charge);
  return total;
}

void write_functions(cdp::JsonWriter& json, const StackProfile& profile,
                     const ReportOptions& options) {
  const auto write_function = [&](std::uint32_t index, std::int64_t self) {
    const formats::CallFrame& frame = profile.frames[index];
    json.member("function", frame.function_name);
    json.member("file", frame.url);
    json.member("line", frame.line + 1U);
    json.member("self", self);
  };
  const std::vector<HotFunction> functions = find_hot_functions(profile);
  json.member("unit", is_time(profile) ? "microseconds" : "bytes");
  json.member("total", total_of(profile));
  json.begin_array("functions");
  for (const HotFunction& function : options.shown(functions, usual_rows)) {
    json.begin_object();
    write_function(function.frame, function.self);
    json.member("total", function.total);
    json.begin_array("callers");
    for (const HotFunction::Caller& caller : function.callers) {
      json.begin_object();
      write_function(caller.frame, caller.self);
      json.end_object();
    }
    json.end_array();
    json.end_object();
  }
  json.end_array();
}

void print_functions(const StackProfile& profile, const ReportOptions& options,
                     std::string_view meaning) {
  const auto amount = is_time(profile) ? format_microseconds : format_bytes;
  const std::int64_t total = total_of(profile);
  fmt::print("{} {}\n\n", amount(total), meaning);

  const std::vector<HotFunction> functions = find_hot_functions(profile);
  const auto shown = options.shown(functions, usual_rows);
  Table table({{"Self"}, {"%"}, {"Total"}, {"%"}, {"Function", Align::Left}});
  for (const HotFunction& function : shown) {
    table.add({amount(function.self), format_percent(function.self, total), amount(function.total),
               format_percent(function.total, total), describe(profile.frames[function.frame])});
    for (std::size_t i = 0; i < std::min(function.callers.size(), usual_callers); ++i) {
      const auto [frame, self] = function.callers[i];
      table.add({"", "", "", "",
                 fmt::format("  {:>6} from {}", format_percent(self, function.self),
                             describe(profile.frames[frame]))});
    }
  }
  fmt::print("{}", table.render());
  print_remainder(shown.size(), functions.size());
}

void report(const HeapSnapshot& snapshot, const ReportOptions& options, Progress& progress) {
  const SnapshotReport report = analyze(snapshot, options, progress);
  const StackProfile stacks = to_stack_profile(snapshot);
  if (options.json) {
    return print_json([&](cdp::JsonWriter& json) {
      write_snapshot(json, report, options);
      if (!stacks.charges.empty()) write_functions(json, stacks, options);
    });
  }
  print_snapshot(report, options);
  if (stacks.charges.empty()) return;
  fmt::print("\n");
  print_functions(stacks, options, "allocated during the recording and still alive");
}

void report(const auto& profile, const ReportOptions& options, Progress&) {
  const StackProfile stacks = to_stack_profile(profile);
  if (!options.json) {
    return print_functions(stacks, options, is_time(stacks) ? "sampled" : "alive, by sampling");
  }
  print_json([&](cdp::JsonWriter& json) {
    json.member("kind", is_time(stacks) ? "cpu" : "heap-sample");
    write_functions(json, stacks, options);
  });
}

}  // namespace

void add_summary(CommandLine& line) {
  const auto options = std::make_shared<Options>();
  Command command =
      line.add("summary", "List a snapshot's classes and dominators, or a profile's functions",
               R"(Examples:
  porthole summary app.heapsnapshot
  porthole summary app.cpuprofile --top 5
  porthole summary app.heapsnapshot.gz --json | jq '.classes[0]')");
  command.required("FILE", options->file, "A snapshot, timeline, CPU or allocation profile");
  options->report.declare(command);
  command.on_run([options] {
    // Made first, so that it shows at once if the file took long to read.
    Progress progress("Finding dominators");
    std::visit([&](const auto& recording) { report(recording, options->report, progress); },
               load_recording(options->file));
    return ExitCode::Success;
  });
}

}  // namespace porthole::cli
