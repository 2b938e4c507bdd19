#include "cli/commands/report.h"

#include <fmt/format.h>

#include "analysis/profile/stack_profile.h"
#include "cli/io/input_file.h"
#include "cli/io/text.h"
#include "cli/io/units.h"

namespace porthole::cli {
namespace {

constexpr std::size_t max_frames_shown = 10;

std::string_view script_of(const analysis::HeapClass& heap_class,
                           const analysis::ScriptNames& scripts) {
  const auto script = scripts.find(heap_class.script_id);
  return heap_class.line == 0 || script == scripts.end() ? std::string_view() : script->second;
}

}  // namespace

void ReportOptions::declare(Command& command) {
  command.option("--top", top, "Show this many rows").flag("--json", json, "Print JSON");
}

formats::Recording load_recording(const std::string& path) {
  try {
    InputFile file(path);
    return formats::read_recording(file);
  } catch (const formats::FormatError& error) {
    throw std::runtime_error(fmt::format("cannot read {}: {}", path, error.what()));
  }
}

formats::HeapSnapshot load_snapshot(const std::string& path) {
  formats::Recording recording = load_recording(path);
  if (auto* snapshot = std::get_if<formats::HeapSnapshot>(&recording)) return std::move(*snapshot);
  const bool is_cpu = std::holds_alternative<formats::CpuProfile>(recording);
  throw std::runtime_error(fmt::format("{} is {} profile, and this needs a heap snapshot", path,
                                       is_cpu ? "a CPU" : "an allocation"));
}

void print_json(const std::function<void(cdp::JsonWriter&)>& write) {
  std::string text;
  cdp::JsonWriter json(text);
  json.begin_object();
  write(json);
  json.end_object();
  // JSON lets through some characters that a terminal obeys, and printable() escapes as JSON does.
  fmt::print("{}\n", printable(text));
}

void print_remainder(std::size_t shown, std::size_t total) {
  if (shown < total) fmt::print("... and {} more (see --top)\n", format_count(total - shown));
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string format_path(const analysis::RetainerPath& path) {
  return printable(fmt::to_string(fmt::join(path, " -> ")));
}

void write_path(cdp::JsonWriter& json, const analysis::RetainerPath& path) {
  json.member("path", fmt::to_string(fmt::join(path, " -> ")));
}

std::string format_frame(const analysis::SourceFrame& frame) {
  const std::string_view function = analysis::function_label(frame.function);
  if (frame.script.empty()) return printable(function);
  const std::string position = analysis::source_position(frame.script, frame.line);
  return printable(frame.is_exact ? fmt::format("{} in {}", position, function)
                                  : fmt::format("{}, defined at {}", function, position));
}

void write_frame(cdp::JsonWriter& json, const analysis::SourceFrame& frame) {
  json.member("function", frame.function);
  json.member("file", frame.script);
  json.member("line", frame.line);
  json.member("exact", frame.is_exact);
}

std::string format_stack(const analysis::AllocationStack& stack, std::string_view label) {
  std::string text;
  for (std::size_t i = 0; i < std::min(stack.size(), max_frames_shown); ++i) {
    text += fmt::format("{:{}}{}\n", i == 0 ? label : "", label.size(), format_frame(stack[i]));
  }
  if (stack.size() > max_frames_shown) {
    text +=
        fmt::format("{:{}}... and {} more\n", "", label.size(), stack.size() - max_frames_shown);
  }
  return text;
}

void write_stack(cdp::JsonWriter& json, const analysis::AllocationStack& stack) {
  json.begin_array("stack");
  for (const analysis::SourceFrame& frame : stack) {
    json.begin_object();
    write_frame(json, frame);
    json.end_object();
  }
  json.end_array();
}

std::string format_class(const analysis::HeapClass& heap_class,
                         const analysis::ScriptNames& scripts) {
  const std::string_view script = script_of(heap_class, scripts);
  if (script.empty()) return printable(heap_class.name);
  return printable(
      fmt::format("{} ({})", heap_class.name, analysis::source_position(script, heap_class.line)));
}

void write_class(cdp::JsonWriter& json, const analysis::HeapClass& heap_class,
                 const analysis::ScriptNames& scripts) {
  json.member("class", heap_class.name);
  if (heap_class.line == 0) return;
  json.member("script_id", heap_class.script_id);
  json.member("file", script_of(heap_class, scripts));
  json.member("line", heap_class.line);
  json.member("column", heap_class.column);
}

}  // namespace porthole::cli
