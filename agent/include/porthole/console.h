// What a program prints, for DevTools' Console.
#pragma once

#include <porthole/value.h>

namespace porthole {

enum class ConsoleType : std::uint8_t {
  Log,
  Debug,
  Info,
  Warning,
  Error,
  Dir,
  Table,
  Trace,
  Clear,
  StartGroup,
  StartGroupCollapsed,
  EndGroup,
  Assert,
  Count,
  TimeEnd,
  Uncaught,  // An error that nothing caught, which is the only argument.
};

struct ConsoleMessage {
  ConsoleType type = ConsoleType::Log;
  std::vector<Value> arguments;
  StackTrace stack;
};

}  // namespace porthole
