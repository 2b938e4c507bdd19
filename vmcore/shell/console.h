// The console object.
#pragma once

#include <map>
#include <string>

#include "runtime/object.h"
#include "shell/sleeper.h"

namespace demovm {

struct ConsoleState {
  size_t group_depth = 0;
  std::map<std::string, size_t> counts;
  std::map<std::string, Clock::time_point> stopwatches;
};

void install_console(Vm& vm);

// What console.table prints. `columns` is an array of the keys to show, or undefined.
std::string format_table(Vm& vm, Handle<Object> data, Handle<Value> columns);

}  // namespace demovm
