// The `porthole` command: reports on heaps and profiles, from a terminal or CI.
#include "cli/commands/commands.h"

int main(int argc, char** argv) {
  using namespace porthole::cli;
  CommandLine line;
  add_ticks(line);
  return line.run(argc, argv);
}
