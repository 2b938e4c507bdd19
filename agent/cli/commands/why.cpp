// `porthole why`: the paths that keep a class's objects, or one object, alive.
#include "analysis/heap/why.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "cli/commands/commands.h"
#include "cli/commands/report.h"
#include "cli/io/text.h"
#include "cli/io/units.h"

namespace porthole::cli {
namespace {

using namespace analysis;

constexpr std::size_t usual_paths = 10;
constexpr std::size_t max_suggestions = 5;

struct Options {
  std::string file;
  std::string subject;
  ReportOptions report;
};

std::vector<NodeIndex> find_subject(const HeapSnapshot& snapshot, const Classes& classes,
                                    const Options& options) {
  const std::string& subject = options.subject;
  if (subject.starts_with('@')) {
    std::uint32_t id = 0;
    const char* end = subject.data() + subject.size();
    const auto [rest, error] = std::from_chars(subject.data() + 1, end, id);
    const auto found = std::ranges::find(snapshot.node_ids, id);
    if (error == std::errc() && rest == end && found != snapshot.node_ids.end()) {
      return {static_cast<NodeIndex>(found - snapshot.node_ids.begin())};
    }
    throw std::runtime_error(fmt::format("{} has no object {}", options.file, subject));
  }

  std::vector<NodeIndex> instances = find_instances(snapshot, classes, subject);
  if (!instances.empty()) return instances;
  std::vector<std::string> similar = similar_classes(classes, subject);
  similar.resize(std::min(similar.size(), max_suggestions));
  throw std::runtime_error(fmt::format("{} has no object of class '{}'{}{}", options.file, subject,
                                       similar.empty() ? "" : "; it has ",
                                       fmt::join(similar, ", ")));
}

void print_explanation(std::string_view class_name, const Explanation& explanation) {
  fmt::print("{}: {}, retaining {}\n", printable(class_name), counted(explanation.count, "object"),
             format_bytes(explanation.retained));
  for (const Explanation::Holding& holding : explanation.holdings) {
    fmt::print("\n{}, {}, {}@{}\n  held by    {}\n{}", counted(holding.count, "object"),
               format_bytes(holding.retained), holding.count == 1 ? "" : "such as ",
               holding.example_id, format_path(holding.path),
               format_stack(holding.stack, "  allocated  "));
  }
  if (explanation.holdings.size() < explanation.holding_count) fmt::print("\n");
  print_remainder(explanation.holdings.size(), explanation.holding_count);
}

void run(const Options& options) {
  const HeapSnapshot snapshot = load_snapshot(options.file);
  const Classes classes = classify(snapshot);
  const std::vector<NodeIndex> objects = find_subject(snapshot, classes, options);
  const Explanation explanation = explain(snapshot, objects, options.report.top_or(usual_paths));
  const std::string& name =
      options.subject.starts_with('@') ? classes.of(objects.front()).name : options.subject;

  if (!options.report.json) return print_explanation(name, explanation);
  print_json([&](cdp::JsonWriter& json) {
    json.member("class", name);
    json.member("count", explanation.count);
    json.member("retained", explanation.retained);
    json.member("path_count", explanation.holding_count);
    json.begin_array("paths");
    for (const Explanation::Holding& holding : explanation.holdings) {
      json.begin_object();
      write_path(json, holding.path);
      json.member("count", holding.count);
      json.member("retained", holding.retained);
      json.member("example_id", holding.example_id);
      write_stack(json, holding.stack);
      json.end_object();
    }
    json.end_array();
  });
}

}  // namespace

void add_why(CommandLine& line) {
  const auto options = std::make_shared<Options>();
  Command command =
      line.add("why", "Show what keeps a class's objects, or one object, alive",
               R"(A file from `porthole record allocations` also shows where they were allocated.

Examples:
  porthole why app.heapsnapshot Session
  porthole why app.heapsnapshot '{id, name}'
  porthole why app.heapsnapshot @40213)");
  command.required("FILE", options->file, "A snapshot or timeline")
      .required("CLASS", options->subject, "A class as `summary` names it, or @ID");
  options->report.declare(command);
  command.on_run([options] {
    run(*options);
    return ExitCode::Success;
  });
}

}  // namespace porthole::cli
