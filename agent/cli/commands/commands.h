// The subcommands. Each has a file of its own, which declares its arguments and runs it.
#pragma once

#include "cli/commands/command_line.h"

namespace porthole::cli {

void add_ticks(CommandLine& line);

}  // namespace porthole::cli
