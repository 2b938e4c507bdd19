// What the shell tells an inspector. Every call is made on the VM's thread.
#pragma once

#include <span>

#include "heap/handles.h"

namespace demovm {

enum class ConsoleCall : uint8_t {
  Log,
  Debug,
  Info,
  Warning,
  Error,
  Dir,
  DirXml,
  Table,
  Trace,
  Clear,
  StartGroup,
  StartGroupCollapsed,
  EndGroup,
  Assert,   // Only one that failed, without its condition.
  Count,    // The one argument is the text that was printed.
  TimeEnd,  // Likewise; also for timeLog.
  Profile,
  ProfileEnd,
};

enum class Ending : uint8_t { Finished, Exit, UncaughtError, HeapLimit, Terminated };

class ShellListener {
 public:
  virtual ~ShellListener() = default;

  // `arguments` are rooted.
  virtual void on_console_call(ConsoleCall /*call*/, std::span<const Value> /*arguments*/) {}
  // Comes after the report on stderr, and before on_end().
  virtual void on_uncaught_error(Handle<Value> /*error*/) {}

  // The event loop has nothing to run between these two.
  virtual void on_sleep() {}
  virtual void on_wake() {}

  // The script has asked to exit, or has failed. What its frames hold is alive for the last time.
  virtual void on_abrupt_end() {}
  // Once, however the program ends, with no script on the stack. The Vm is still usable, so this
  // may write profiles or wait for clients with Shell::sleep().
  virtual void on_end(Ending /*ending*/) {}
};

}  // namespace demovm
