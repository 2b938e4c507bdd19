#include "cli/commands/tick_views.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/profile/stack_profile.h"
#include "cli/io/table.h"
#include "cli/io/units.h"

namespace porthole::cli {
namespace {

namespace tick_log = formats::tick_log;
using analysis::CodeKind;
using analysis::CodeName;
using analysis::PathTree;
using analysis::TickReport;

using Labels = std::vector<std::string>;  // By function.

constexpr std::size_t usual_rows = 30;
/// The text leaves lighter branches out of its trees.
constexpr double min_share_in_text = 0.01;

struct KindNames {
  const char* heading;
  const char* key;
};
constexpr std::array<KindNames, analysis::code_kind_count> kind_names = {{
    {"Script", "script"},
    {"Native", "native"},
    {"Shared libraries", "library"},
    {"VM", "vm"},
    {"Unaccounted", "unaccounted"},
}};

std::string state_name(tick_log::State state) {
  const auto number = static_cast<std::size_t>(state);
  return number < vm_state_names.size() ? std::string(vm_state_names.at(number))
                                        : fmt::format("state-{}", number);
}

std::string_view tier_mark(const CodeName& name) {
  return tick_log::tier_marks.at(static_cast<std::size_t>(name.tier));
}

/// "*am3 /lib/crypto.js:108:13 {2}", with `frame` in place of the name's own.
std::string label(const CodeName& name, formats::CallFrame frame) {
  frame.function_name = std::string(analysis::function_label(frame.function_name));
  const std::string text = std::string(tier_mark(name)) + tick_log::join_name(frame);
  return name.ordinal > 1 ? fmt::format("{} {{{}}}", text, name.ordinal) : text;
}

std::string full_label(const CodeName& name) { return label(name, name.frame); }

/// "*am3 crypto.js:108", unless that would fit two functions.
Labels short_labels(const TickReport& report) {
  Labels labels;
  std::map<std::string, std::size_t> uses;
  for (const TickReport::Function& function : report.functions) {
    formats::CallFrame frame = function.name.frame;
    if (!frame.url.starts_with("node:")) frame.url.erase(0, frame.url.find_last_of("/\\") + 1);
    frame.column = -1;
    ++uses[labels.emplace_back(label(function.name, frame))];
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (uses[labels[i]] > 1) labels[i] = full_label(report.functions[i].name);
  }
  return labels;
}

/// Those that were on the stack of a tick.
std::vector<std::uint32_t> busiest_functions(const TickReport& report) {
  std::vector<std::uint32_t> order;
  for (std::uint32_t i = 0; i < report.functions.size(); ++i) {
    if (report.functions[i].total > 0) order.push_back(i);
  }
  std::ranges::sort(order, std::greater(), [&report](std::uint32_t i) {
    return std::tuple(report.functions[i].self, report.functions[i].total, i);
  });
  return order;
}

struct Call {
  std::uint32_t callee;
  std::uint32_t caller;
  std::uint64_t ticks;
};

std::vector<Call> busiest_calls(const TickReport& report) {
  std::vector<Call> calls;
  const auto& nodes = report.calls.nodes();
  for (const PathTree::Node& node : nodes) {
    if (node.parent != 0) calls.push_back({nodes[node.parent].step, node.step, node.weight});
  }
  std::ranges::sort(calls, std::greater(), [](const Call& call) {
    return std::tuple(call.ticks, call.callee, call.caller);
  });
  return calls;
}

void print_section(std::string_view heading, const Table& table) {
  fmt::print("\n{}\n{}", heading, table.render("  "));
}

void print_summary(const TickReport& report) {
  fmt::print("{}", counted(report.ticks(), "tick"));
  if (report.ticks() > 0) {
    fmt::print(" from {} to {}", format_microseconds(report.first_us),
               format_microseconds(report.last_us));
  }
  if (report.excluded > 0) fmt::print(", {} excluded", format_count(report.excluded));
  if (report.dropped > 0) fmt::print(", {} dropped", format_count(report.dropped));
  fmt::print("\n");
  if (report.ticks() == 0) return;

  Table kinds({{"Ticks"}, {"%"}, {"Code", Align::Left}});
  for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
    const std::uint64_t ticks = report.ticks_by_kind.at(kind);
    if (ticks == 0 && static_cast<CodeKind>(kind) == CodeKind::Vm) continue;
    kinds.add(
        {format_count(ticks), format_percent(ticks, report.ticks()), kind_names.at(kind).heading});
  }
  print_section("Summary", kinds);
  Table states({{"Ticks"}, {"%"}, {"VM state", Align::Left}});
  for (const auto& [state, ticks] : report.ticks_by_state) {
    states.add({format_count(ticks), format_percent(ticks, report.ticks()), state_name(state)});
  }
  fmt::print("\n{}", states.render("  "));
}

void print_flat(const TickReport& report, CodeKind kind, const ReportOptions& options) {
  std::vector<std::uint32_t> functions = busiest_functions(report);
  std::erase_if(functions, [&](std::uint32_t i) {
    return report.functions[i].name.kind != kind || report.functions[i].self == 0;
  });
  if (functions.empty()) return;
  Table table({{"Ticks"}, {"Self"}, {"Total"}, {"Name", Align::Left}});
  const auto shown = options.shown(functions, usual_rows);
  for (const std::uint32_t index : shown) {
    const auto& [name, self, total] = report.functions[index];
    table.add({format_count(self), format_percent(self, report.ticks()),
               format_percent(total, report.ticks()), full_label(name)});
  }
  print_section(kind_names.at(static_cast<std::size_t>(kind)).heading, table);
  print_remainder(shown.size(), functions.size());
}

void print_calls(const TickReport& report, const Labels& labels, const ReportOptions& options) {
  const std::vector<Call> calls = busiest_calls(report);
  if (calls.empty()) return;
  Table table({{"Ticks"}, {"%"}, {"Function <- caller", Align::Left}});
  const auto shown = options.shown(calls, usual_rows);
  for (const auto& [callee, caller, ticks] : shown) {
    table.add({format_count(ticks), format_percent(ticks, report.ticks()),
               labels[callee] + " <- " + labels[caller]});
  }
  print_section("Call profile", table);
  print_remainder(shown.size(), calls.size());
}

void print_tree(std::string_view heading, const PathTree& paths, const Labels& labels,
                const std::string& unit, const auto& format_weight) {
  Table table({{unit}, {"%"}, {"Each function, then its callers", Align::Left}});
  for (const auto& [depth, function, weight] : paths.outline(min_share_in_text)) {
    table.add({format_weight(weight), format_percent(weight, paths.weight()),
               std::string(2 * depth, ' ') + labels[function]});
  }
  print_section(heading, table);
}

void write_function(cdp::JsonWriter& json, const TickReport::Function& function) {
  const CodeName& name = function.name;
  json.begin_object();
  json.member("name", full_label(name));
  json.member("kind", kind_names.at(static_cast<std::size_t>(name.kind)).key);
  json.member("self", function.self);
  json.member("total", function.total);
  json.member("function", name.frame.function_name);
  json.member("tier", tier_mark(name));
  if (name.frame.line >= 0) {
    json.member("file", name.frame.url);
    json.member("line", name.frame.line + 1);
    json.member("column", name.frame.column + 1);
  }
  json.end_object();
}

void write_tree(cdp::JsonWriter& json, const TickReport& report, const PathTree& paths,
                std::string_view unit) {
  std::size_t open = 0;
  const auto close_to = [&](std::size_t depth) {
    for (; open > depth; --open) {
      json.end_array();
      json.end_object();
    }
  };
  json.begin_array("bottom_up");
  for (const auto& [depth, function, weight] : paths.outline(0)) {
    close_to(depth);
    json.begin_object();
    json.member("name", full_label(report.functions[function].name));
    json.member(unit, weight);
    json.begin_array("callers");
    ++open;
  }
  close_to(0);
  json.end_array();
}

void write_summary(cdp::JsonWriter& json, const TickReport& report) {
  json.member("ticks", report.ticks());
  json.member("excluded", report.excluded);
  json.member("dropped", report.dropped);
  json.member("first_us", report.first_us);
  json.member("last_us", report.last_us);
  json.begin_object("summary");
  for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
    json.member(kind_names.at(kind).key, report.ticks_by_kind.at(kind));
  }
  json.end_object();
  json.begin_object("states");
  for (const auto& [state, ticks] : report.ticks_by_state) json.member(state_name(state), ticks);
  json.end_object();
}

void write_problems(cdp::JsonWriter& json, const LogProblems& problems) {
  json.member("problem_count", problems.count);
  json.begin_array("problems");
  for (const auto& [line, what] : problems.first) {
    json.begin_object();
    json.member("line", line);
    json.member("message", what);
    json.end_object();
  }
  json.end_array();
}

}  // namespace

void print_ticks(const TickReport& report, const ReportOptions& options) {
  const Labels labels = short_labels(report);
  print_summary(report);
  for (const CodeKind kind : {CodeKind::Script, CodeKind::Native, CodeKind::Library}) {
    print_flat(report, kind, options);
  }
  print_calls(report, labels, options);
  if (report.ticks() > 0) print_tree("Bottom up", report.bottom_up, labels, "Ticks", format_count);
  if (report.producers) {
    const auto& [time_us, paths] = *report.producers;
    print_tree(fmt::format("Producers of the {} alive at {}", format_bytes(paths.weight()),
                           format_microseconds(time_us)),
               paths, labels, "Alive", format_bytes);
  }
}

void write_ticks(cdp::JsonWriter& json, const TickReport& report, const LogProblems& problems,
                 const ReportOptions& options) {
  write_summary(json, report);
  write_problems(json, problems);

  json.begin_array("functions");
  const std::vector<std::uint32_t> functions = busiest_functions(report);
  for (const std::uint32_t i : options.shown(functions, usual_rows))
    write_function(json, report.functions[i]);
  json.end_array();

  json.begin_array("calls");
  const std::vector<Call> calls = busiest_calls(report);
  for (const auto& [callee, caller, ticks] : options.shown(calls, usual_rows)) {
    json.begin_object();
    json.member("name", full_label(report.functions[callee].name));
    json.member("caller", full_label(report.functions[caller].name));
    json.member("ticks", ticks);
    json.end_object();
  }
  json.end_array();

  write_tree(json, report, report.bottom_up, "ticks");
  if (report.producers) {
    json.begin_object("producers");
    json.member("time_us", report.producers->time_us);
    json.member("bytes", report.producers->bottom_up.weight());
    write_tree(json, report, report.producers->bottom_up, "bytes");
    json.end_object();
  }
}

}  // namespace porthole::cli
