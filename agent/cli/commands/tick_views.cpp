#include "cli/commands/tick_views.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "cdp/json_writer.h"
#include "cli/io/table.h"
#include "cli/io/units.h"

namespace porthole::cli {
namespace {

namespace tick_log = formats::tick_log;
using analysis::CodeKind;
using analysis::CodeName;
using analysis::PathTree;
using analysis::TickReport;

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
  if (frame.function_name.empty()) frame.function_name = "(anonymous)";
  const std::string text = std::string(tier_mark(name)) + tick_log::join_name(frame);
  return name.ordinal > 1 ? fmt::format("{} {{{}}}", text, name.ordinal) : text;
}

std::string full_label(const CodeName& name) { return label(name, name.frame); }

/// "*am3 crypto.js:108", unless that would fit two functions.
std::vector<std::string> short_labels(const TickReport& report) {
  std::vector<std::string> labels;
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

class TextView {
 public:
  TextView(const TickReport& report, std::size_t top)
      : report_(report), top_(top), labels_(short_labels(report)) {}

  std::string render() && {
    summary();
    if (report_.ticks() > 0) {
      for (const CodeKind kind : {CodeKind::Script, CodeKind::Native, CodeKind::Library})
        flat(kind);
      calls();
      tree("Bottom up (each function, then its callers)", "ticks", report_.bottom_up, format_count);
    }
    if (report_.producers) {
      const PathTree& producers = report_.producers->bottom_up;
      tree(fmt::format("Producers of the {} alive at {} (each function, then its callers)",
                       format_bytes(producers.weight()),
                       format_microseconds(report_.producers->time_us)),
           "alive", producers, format_bytes);
    }
    return std::move(text_);
  }

 private:
  void summary() {
    text_ += format_count(report_.ticks()) + (report_.ticks() == 1 ? " tick" : " ticks");
    if (report_.ticks() > 0) {
      text_ += fmt::format(" from {} to {}", format_microseconds(report_.first_us),
                           format_microseconds(report_.last_us));
    }
    if (report_.excluded > 0) text_ += ", " + format_count(report_.excluded) + " excluded";
    if (report_.dropped > 0) text_ += ", " + format_count(report_.dropped) + " dropped";
    text_ += '\n';
    if (report_.ticks() == 0) return;

    Table kinds({{"ticks"}, {"share"}, {"code", Align::Left}});
    for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
      const std::uint64_t ticks = report_.ticks_by_kind.at(kind);
      if (ticks == 0 && static_cast<CodeKind>(kind) == CodeKind::Vm) continue;
      kinds.add({format_count(ticks), share(ticks), kind_names.at(kind).heading});
    }
    section("Summary", kinds);
    Table states({{"ticks"}, {"share"}, {"VM state", Align::Left}});
    for (const auto& [state, ticks] : report_.ticks_by_state) {
      states.add({format_count(ticks), share(ticks), state_name(state)});
    }
    text_ += '\n' + states.render("  ");
  }

  void flat(CodeKind kind) {
    Table table({{"ticks"}, {"self"}, {"total"}, {"name", Align::Left}});
    std::size_t rows = 0;
    for (const std::uint32_t index : busiest_functions(report_)) {
      const auto& [name, self, total] = report_.functions[index];
      if (name.kind != kind || self == 0 || ++rows > top_) continue;
      table.add({format_count(self), share(self), share(total), full_label(name)});
    }
    if (rows > 0) section(kind_names.at(static_cast<std::size_t>(kind)).heading, table, rows);
  }

  void calls() {
    Table table({{"ticks"}, {"share"}, {"function <- caller", Align::Left}});
    std::size_t rows = 0;
    for (const auto& [callee, caller, ticks] : busiest_calls(report_)) {
      if (++rows > top_) continue;
      table.add({format_count(ticks), share(ticks), labels_[callee] + " <- " + labels_[caller]});
    }
    if (rows > 0) section("Call profile", table, rows);
  }

  void tree(const std::string& heading, const std::string& unit, const PathTree& paths,
            const auto& format_weight) {
    Table table({{unit}, {"share"}, {"name", Align::Left}});
    for (const auto& [depth, function, weight] : paths.outline(min_share_in_text)) {
      table.add({format_weight(weight), format_percent(weight, paths.weight()),
                 std::string(2 * depth, ' ') + labels_[function]});
    }
    section(heading, table);
  }

  void section(const std::string& heading, const Table& table, std::size_t rows = 0) {
    text_ += '\n' + heading + '\n' + table.render("  ");
    if (rows > top_) text_ += fmt::format("  and {} more (see --top)\n", format_count(rows - top_));
  }

  std::string share(std::uint64_t ticks) const { return format_percent(ticks, report_.ticks()); }

  const TickReport& report_;
  std::size_t top_;
  std::vector<std::string> labels_;
  std::string text_;
};

void write_function(cdp::JsonWriter& json, const TickReport::Function& function) {
  const CodeName& name = function.name;
  json.begin_object();
  json.member("name", full_label(name));
  json.member("kind", kind_names.at(static_cast<std::size_t>(name.kind)).key);
  json.member("self", function.self);
  json.member("total", function.total);
  json.member("functionName", name.frame.function_name);
  json.member("tier", tier_mark(name));
  if (name.frame.line >= 0) {
    json.member("url", name.frame.url);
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
  json.begin_array("bottomUp");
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
  json.member("firstUs", report.first_us);
  json.member("lastUs", report.last_us);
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
  json.member("problemCount", problems.count);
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

std::string tick_report_text(const TickReport& report, std::size_t top) {
  return TextView(report, top).render();
}

std::string tick_report_json(const TickReport& report, const LogProblems& problems) {
  std::string text;
  cdp::JsonWriter json(text);
  json.begin_object();
  write_summary(json, report);
  write_problems(json, problems);

  json.begin_array("functions");
  for (const std::uint32_t i : busiest_functions(report)) write_function(json, report.functions[i]);
  json.end_array();

  json.begin_array("calls");
  for (const auto& [callee, caller, ticks] : busiest_calls(report)) {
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
    json.member("timeUs", report.producers->time_us);
    json.member("bytes", report.producers->bottom_up.weight());
    write_tree(json, report, report.producers->bottom_up, "bytes");
    json.end_object();
  }
  json.end_object();
  return text + '\n';
}

}  // namespace porthole::cli
