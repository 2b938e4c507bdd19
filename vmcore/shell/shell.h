// A Vm with Node's globals and an event loop: it runs one program from its first line to its end.
#pragma once

#include <deque>

#include "runtime/vm.h"
#include "shell/console.h"
#include "shell/listener.h"
#include "shell/modules.h"
#include "shell/options.h"
#include "shell/timers.h"

namespace demovm {

enum class Stream : uint8_t { Output = 1, Error = 2 };

class Shell {
 public:
  // Reads the script, and runs none of it. Throws std::system_error if it cannot be read.
  explicit Shell(const ShellOptions& options);

  // The shell that a native function is running in.
  static Shell& of(Vm& vm) { return *static_cast<Shell*>(vm.host); }

  Vm& vm() { return vm_; }
  // Absolute; or a name in brackets, for code that is not from a file.
  const std::string& script_url() const { return script_url_; }
  // Null removes it.
  void set_listener(ShellListener* listener) { listener_ = listener ? listener : &no_listener_; }

  // Runs the script and then its timers, calls ShellListener::on_end(), and gives the exit code.
  int run();

  // Waits for wake() or the deadline, then runs the Vm's interrupt handler if that is due, and any
  // microtasks that it queued. For waiting on a client before run() or within on_end().
  void sleep(std::optional<Clock::time_point> deadline = std::nullopt);
  // Call it after requesting an interrupt. Safe from any thread, and from a signal handler.
  void wake() const { sleeper_.wake(); }

  // Ends the program from a native function or an interrupt handler, by throwing a Termination.
  // Whoever catches one should throw it on if is_ending().
  [[noreturn]] void exit(int code);
  bool is_ending() const { return outcome_.has_value(); }

  // For the natives.

  ShellListener& listener() { return *listener_; }
  Timers& timers() { return timers_; }
  Modules& modules() { return modules_; }
  Handle<Object> process() const { return process_; }
  ConsoleState& console() { return console_; }
  Clock::time_point start_time() const { return start_time_; }
  // What process.exitCode asks for.
  int exit_code();
  // `call` holds a function, then its arguments.
  void queue_tick(ValueArray* call) { ticks_.emplace_back(vm_, RootGroup::Microtasks, call); }
  // Unbuffered, so that output is never lost or out of order.
  void write(Stream stream, std::string_view text);

 private:
  struct Outcome {
    Ending ending;
    int code;
  };

  void run_main_script();
  void run_event_loop();
  void run_queued_jobs();
  // Runs `step`, and turns whatever it throws into the program's outcome.
  template <typename Step>
  void guard(Step&& step);
  void end(Ending ending, int code);
  void fail(Handle<Value> error, const std::string& excerpt);

  Clock::time_point start_time_ = Clock::now();
  std::string script_url_;
  std::u16string source_;
  bool prints_result_;
  Vm vm_;
  Sleeper sleeper_;
  Timers timers_;
  Modules modules_;
  ConsoleState console_;
  Local<Object> process_;
  std::deque<Local<ValueArray>> ticks_;
  ShellListener no_listener_;
  ShellListener* listener_ = &no_listener_;
  std::optional<Outcome> outcome_;
};

}  // namespace demovm
