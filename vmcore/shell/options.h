// The command line of demovm.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "heap/heap.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace demovm {

struct ShellOptions {
  std::string script;               // A path, or "-" for standard input.
  std::optional<std::string> code;  // Runs in place of a script.
  bool print_result = false;
  std::vector<std::string> arguments;  // For the script.
  HeapOptions heap;
};

// Parses the flags that the caller has put in `app`, and the shell's own. Whatever follows the
// script's name is the script's. Throws CLI::ParseError.
ShellOptions parse_command_line(CLI::App& app, int argc, const char* const* argv);

}  // namespace demovm
