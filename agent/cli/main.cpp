// The `porthole` command: reports on heaps and profiles, from a terminal or CI.
#include "cli/commands/commands.h"

int main(int argc, char** argv) {
  using namespace porthole::cli;
  CommandLine line;
  add_leaks(line);
  add_record(line);
  add_summary(line);
  add_diff(line);
  add_why(line);
  add_convert(line);
  add_ticks(line);
  return line.run(argc, argv);
}
