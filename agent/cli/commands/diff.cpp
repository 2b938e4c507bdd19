// `porthole diff`: what was added and freed between two snapshots.
#include "analysis/heap/diff.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/commands.h"
#include "cli/commands/report.h"
#include "cli/io/table.h"
#include "cli/io/text.h"
#include "cli/io/units.h"

namespace porthole::cli {
namespace {

using namespace analysis;

constexpr std::size_t usual_rows = 20;

struct Options {
  std::string before;
  std::string after;
  ReportOptions report;
};

std::string signed_count(std::int64_t count) {
  return (count > 0 ? "+" : count < 0 ? "-" : "") + format_count(std::abs(count));
}

std::string signed_bytes(std::int64_t bytes) {
  return (bytes > 0 ? "+" : "") + format_bytes(bytes);
}

void write_change(cdp::JsonWriter& json, const HeapDiff::Change& change) {
  json.member("added", change.added);
  json.member("freed", change.freed);
  json.member("count_change", change.count_change());
  json.member("added_size", change.added_size);
  json.member("freed_size", change.freed_size);
  json.member("resized", change.resized);
  json.member("size_change", change.size_change());
}

void print_diff(const HeapDiff& diff, const ScriptNames& scripts, const ReportOptions& options) {
  const HeapDiff::Change& total = diff.total;
  fmt::print("{}: {} added, {} freed\n", signed_bytes(total.size_change()),
             counted(total.added, "object"), format_count(total.freed));
  if (diff.classes.empty()) return;

  // A large loss is as much news as a large gain.
  std::vector<HeapDiff::Change> rows = diff.classes;
  std::ranges::stable_sort(rows, std::greater(),
                           [](const auto& row) { return std::abs(row.size_change()); });
  rows.resize(options.shown(rows, usual_rows).size());
  std::ranges::stable_sort(rows, std::greater(), &HeapDiff::Change::size_change);

  Table table(
      {{"Size"}, {"Count"}, {"Added"}, {""}, {"Freed"}, {""}, {"Resized"}, {"Class", Align::Left}});
  for (const HeapDiff::Change& row : rows) {
    table.add({signed_bytes(row.size_change()), signed_count(row.count_change()),
               format_count(row.added), format_bytes(row.added_size), format_count(row.freed),
               format_bytes(row.freed_size), signed_bytes(row.resized),
               format_class(row.heap_class, scripts)});
  }
  fmt::print("\n{}", table.render());
  print_remainder(rows.size(), diff.classes.size());
}

void run(const Options& options) {
  // One snapshot is in memory at a time.
  std::optional<HeapSnapshot> snapshot = load_snapshot(options.after);
  const Classes classes = classify(*snapshot);
  const Census after = take_census(*snapshot, classes);
  ScriptNames scripts = find_script_names(*snapshot);

  snapshot.reset();
  snapshot = load_snapshot(options.before);
  const HeapDiff diff = compare(take_census(*snapshot, classify(*snapshot, &classes)), after);
  scripts.merge(find_script_names(*snapshot));
  if (!diff.ids_agree) {
    note(
        "porthole: these snapshots do not share their ids, so only the changes in size and "
        "count mean anything; `porthole record snapshot --baseline` saves two that do");
  }

  if (!options.report.json) return print_diff(diff, scripts, options.report);
  print_json([&](cdp::JsonWriter& json) {
    json.member("ids_agree", diff.ids_agree);
    write_change(json, diff.total);
    json.begin_array("classes");
    for (const HeapDiff::Change& change : options.report.shown(diff.classes, usual_rows)) {
      json.begin_object();
      write_class(json, change.heap_class, scripts);
      write_change(json, change);
      json.end_object();
    }
    json.end_array();
  });
}

}  // namespace

void add_diff(CommandLine& line) {
  const auto options = std::make_shared<Options>();
  Command command = line.add(
      "diff", "List what was added and freed between two snapshots",
      R"(Objects are matched by id, and a runtime keeps its ids only while a client stays attached.

Examples:
  porthole record snapshot 127.0.0.1:9229 --baseline before.heapsnapshot --for 1m -o after.heapsnapshot
  porthole diff before.heapsnapshot after.heapsnapshot
  porthole diff before.heapsnapshot after.heapsnapshot --json | jq .size_change)");
  command.required("A", options->before, "The earlier snapshot")
      .required("B", options->after, "The later snapshot");
  options->report.declare(command);
  command.on_run([options] {
    run(*options);
    return ExitCode::Success;
  });
}

}  // namespace porthole::cli
