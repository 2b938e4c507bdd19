// The subcommands. Each has a file of its own, which declares its arguments and runs it.
#pragma once

#include "cli/commands/command_line.h"

namespace porthole::cli {

void add_leaks(CommandLine& line);
void add_record(CommandLine& line);
void add_summary(CommandLine& line);
void add_diff(CommandLine& line);
void add_why(CommandLine& line);
void add_convert(CommandLine& line);
void add_ticks(CommandLine& line);

}  // namespace porthole::cli
