// What the subcommands share: their common options, reading their input and parts of their output.
#pragma once

#include <functional>
#include <string>

#include "analysis/heap/classes.h"
#include "analysis/heap/retainers.h"
#include "analysis/heap/sources.h"
#include "cdp/json_writer.h"
#include "cli/commands/command_line.h"
#include "formats/recording.h"

namespace porthole::cli {

struct ReportOptions {
  /// Declares --json and --top.
  void declare(Command& command);

  /// The items that a table shows. JSON has them all, unless --top says otherwise.
  template <typename Item>
  std::span<const Item> shown(const std::vector<Item>& items, std::size_t usual) const {
    return std::span(items).first(std::min(items.size(), top_or(json ? items.size() : usual)));
  }
  std::size_t top_or(std::size_t usual) const { return top != 0 ? top : usual; }

  bool json = false;
  std::size_t top = 0;
};

inline constexpr const char* target_help = "HOST:PORT, a ws:// URL or unix:PATH";

/// Errors name the file.
formats::Recording load_recording(const std::string& path);
formats::HeapSnapshot load_snapshot(const std::string& path);

/// Prints one object, whose members `write` supplies.
void print_json(const std::function<void(cdp::JsonWriter&)>& write);

/// Says how many rows a table left out, if any.
void print_remainder(std::size_t shown, std::size_t total);

/// "1 round", "2,000 rounds".
std::string counted(std::uint64_t count, std::string_view noun);

// Each of these returns printable text, or writes members of the current object.

std::string format_path(const analysis::RetainerPath& path);
void write_path(cdp::JsonWriter& json, const analysis::RetainerPath& path);

std::string format_frame(const analysis::SourceFrame& frame);
void write_frame(cdp::JsonWriter& json, const analysis::SourceFrame& frame);

/// A line for each of the innermost frames, the first after `label` and the rest aligned with it.
std::string format_stack(const analysis::AllocationStack& stack, std::string_view label);
void write_stack(cdp::JsonWriter& json, const analysis::AllocationStack& stack);

/// The name, and where the class is defined if that is known.
std::string format_class(const analysis::HeapClass& heap_class,
                         const analysis::ScriptNames& scripts);
void write_class(cdp::JsonWriter& json, const analysis::HeapClass& heap_class,
                 const analysis::ScriptNames& scripts);

}  // namespace porthole::cli
