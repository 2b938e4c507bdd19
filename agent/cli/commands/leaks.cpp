// `porthole leaks`: watches a running program, and names what keeps growing.
#include <fmt/core.h>

#include <cmath>

#include "cli/commands/commands.h"
#include "cli/commands/report.h"
#include "cli/io/text.h"
#include "cli/io/units.h"
#include "cli/target/leak_watch.h"

namespace porthole::cli {
namespace {

using namespace analysis;

constexpr std::size_t usual_leaks = 5;

struct Options {
  std::string target;
  std::string expression;
  std::size_t rounds = 0;
  std::chrono::milliseconds duration = std::chrono::seconds(10);
  ReportOptions report;
};

std::string format_rate(double amount, std::string_view noun) {
  const bool is_whole = amount >= 100 || std::abs(amount - std::round(amount)) < 0.02 * amount;
  return is_whole ? counted(std::llround(amount), noun) : fmt::format("{:.3g} {}s", amount, noun);
}

std::string format_growth(const GrowingObjects& objects, double bytes) {
  const std::string name = printable(objects.class_name);
  if (objects.growth == Growth::MoreObjects) {
    return fmt::format("{}: +{}, +{}", name, format_rate(objects.objects, "object"),
                       format_bytes(bytes));
  }
  if (objects.references <= 0) return fmt::format("{}: +{}", name, format_bytes(bytes));
  return fmt::format("{}: +{}, +{}", name, format_rate(objects.references, "reference"),
                     format_bytes(bytes));
}

void print_leak(std::size_t number, const Leak& leak) {
  const GrowingObjects& culprit = leak.culprit;
  fmt::print("\n{}. {} per round\n", number, format_growth(culprit, leak.bytes));
  const char* no_site = culprit.stack.empty() ? "(not recorded)" : "(by code that has no file)";
  fmt::print("   allocated  {}\n", culprit.site ? format_frame(*culprit.site) : no_site);
  fmt::print("   held by    {}\n", format_path(leak.path));
  fmt::print("{}", format_stack(culprit.stack, "   stack      "));
  std::string_view label = "with";
  for (const GrowingObjects& part : leak.dragged) {
    fmt::print("   {:11}{}{}\n", std::exchange(label, ""), format_growth(part, part.bytes),
               part.site ? ", from " + format_frame(*part.site) : "");
  }
}

void print_verdict(const LeakVerdict& verdict, const Options& options) {
  std::string rounds = counted(verdict.rounds, "round");
  if (options.expression.empty()) {
    rounds += " of " + format_microseconds(1e3 * options.duration.count() / verdict.rounds);
  }
  if (verdict.leaks.empty()) return fmt::print("No leak in {}\n", rounds);
  fmt::print("{} in {}\n", counted(verdict.leaks.size(), "leak"), rounds);
  const auto shown = options.report.shown(verdict.leaks, usual_leaks);
  for (std::size_t i = 0; i < shown.size(); ++i) print_leak(i + 1, shown[i]);
  print_remainder(shown.size(), verdict.leaks.size());
}

void write_objects(cdp::JsonWriter& json, const GrowingObjects& objects, double bytes) {
  json.member("class", objects.class_name);
  json.member("growth", objects.growth == Growth::MoreObjects ? "count" : "size");
  json.member("count", objects.count);
  json.member("objects_per_round", objects.objects);
  json.member("references_per_round", objects.references);
  json.member("bytes_per_round", bytes);
  json.member("example_id", objects.example_id);
  json.key("site");
  if (!objects.site) return json.null();
  json.begin_object();
  write_frame(json, *objects.site);
  json.end_object();
}

void write_verdict(cdp::JsonWriter& json, const LeakVerdict& verdict, const Options& options) {
  json.member("rounds", verdict.rounds);
  json.member("snapshots", verdict.snapshots);
  json.begin_array("leaks");
  for (const Leak& leak : options.report.shown(verdict.leaks, usual_leaks)) {
    json.begin_object();
    write_objects(json, leak.culprit, leak.bytes);
    write_path(json, leak.path);
    write_stack(json, leak.culprit.stack);
    json.begin_array("with");
    for (const GrowingObjects& part : leak.dragged) {
      json.begin_object();
      write_objects(json, part, part.bytes);
      json.end_object();
    }
    json.end_array();
    json.end_object();
  }
  json.end_array();
}

ExitCode run(const Options& options) {
  if (options.rounds > 0 && options.expression.empty()) {
    throw std::runtime_error("--rounds needs --run");
  }
  Client client(options.target);
  const LeakVerdict verdict = options.expression.empty()
                                  ? watch_program(client, options.duration)
                                  : watch_expression(client, options.expression, options.rounds);
  if (options.report.json) {
    print_json([&](cdp::JsonWriter& json) { write_verdict(json, verdict, options); });
  } else {
    print_verdict(verdict, options);
  }
  return verdict.leaks.empty() ? ExitCode::Success : ExitCode::LeakFound;
}

}  // namespace

void add_leaks(CommandLine& line) {
  const auto options = std::make_shared<Options>();
  Command command = line.add(
      "leaks", "Name what keeps growing in a running program, where it is made and what holds it",
      R"(--run evaluates its expression up to 13,000 times, so that any cache has time to fill.
Exits with 1 for a leak, 0 for none and 2 for an error.

Examples:
  porthole leaks 127.0.0.1:9229 --run 'handleRequest("/users")'
  porthole leaks 127.0.0.1:9229 --for 1m
  porthole leaks unix:/run/app.sock --run 'test()' --rounds 50 --json)");
  command.required("TARGET", options->target, target_help)
      .option("--run", options->expression, "An expression that does one round of work")
      .option("--rounds", options->rounds, "Evaluate it this many times in all")
      .option("--for", options->duration, "Watch the program's own work this long (default 10s)")
      .exclusive("--run", "--for");
  options->report.declare(command);
  command.on_run([options] { return run(*options); });
}

}  // namespace porthole::cli
