#include "shell/shell.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "builtins/builder.h"
#include "interpreter/interpreter.h"
#include "runtime/promise.h"
#include "shell/encodings.h"
#include "shell/inspect.h"
#include "shell/process.h"
#include "shell/source_file.h"

namespace demovm {
namespace {

namespace fs = std::filesystem;

// The codes that a shell gives for Node in the same straits.
constexpr int failure_code = 1;
constexpr int out_of_memory_code = 128 + SIGABRT;
constexpr int broken_pipe_code = 128 + SIGPIPE;

std::string url_of_script(const ShellOptions& options) {
  if (options.code) return "[eval]";
  if (options.script == "-") return "[stdin]";
  // A pipe, such as /dev/fd/63, has no real path.
  std::error_code error;
  const fs::path real = fs::canonical(options.script, error);
  return error ? fs::absolute(options.script) : real;
}

std::u16string source_of_script(const ShellOptions& options) {
  if (options.code) return decode_utf8(*options.code);
  return read_source_file(options.script);
}

// The place, then its line with carets below.
std::string describe_site(const ThrowSite& site) {
  if (!site.script) return "";
  const Source& source = site.script->source;
  const auto [line, column] = source.locate(site.range.start);
  return fmt::format("{}:{}:{}\n{}\n\n",
                     site.script->url.empty() ? "<anonymous>" : site.script->url, line + 1,
                     column + 1, TextView(source.underline(site.range)).to_utf8());
}

// Returns errno, or 0.
int write_all(Stream stream, std::string_view text) {
  pollfd target{static_cast<int>(stream), POLLOUT};
  while (!text.empty()) {
    const ssize_t written = ::write(target.fd, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      poll(&target, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

}  // namespace

Shell::Shell(const ShellOptions& options)
    : script_url_(url_of_script(options)),
      source_(source_of_script(options)),
      prints_result_(options.print_result),
      vm_({options.heap}),
      timers_(vm_),
      modules_(vm_),
      process_(vm_, RootGroup::Intrinsics, nullptr) {
  vm_.host = this;
  const std::string path = fs::absolute(script_url_);
  install_console(vm_);
  install_host_globals(vm_);
  install_encodings(vm_);
  process_ = install_process(vm_, options.code ? "" : path, options.arguments);
  modules_.define_main(path);
}

template <typename Step>
void Shell::guard(Step&& step) {
  try {
    step();
  } catch (const ScriptException&) {
    listener_->on_abrupt_end();
    const std::string excerpt = describe_site(vm_.interpreter().throw_site());
    const auto error = vm_.take_exception();
    end(Ending::UncaughtError, failure_code);
    fail(error, excerpt);
  } catch (const Termination&) {
    if (!outcome_) write_all(Stream::Error, "demovm: execution was terminated\n");
    end(Ending::Terminated, failure_code);
  } catch (const HeapExhausted& exhausted) {
    write_all(Stream::Error, fmt::format("demovm: out of memory: reached the heap limit of {} MB "
                                         "(--max-heap-size=MB sets it)\n",
                                         exhausted.limit >> 20));
    end(Ending::HeapLimit, out_of_memory_code);
  } catch (const std::bad_alloc&) {
    write_all(Stream::Error, "demovm: out of memory: the system refused an allocation\n");
    end(Ending::HeapLimit, out_of_memory_code);
  }
}

int Shell::run() {
  guard([this] {
    if (!outcome_) run_main_script();
    run_event_loop();
    end(Ending::Finished, exit_code());
  });
  listener_->on_end(outcome_->ending);
  return outcome_->code;
}

void Shell::run_main_script() {
  const auto result = run_script(vm_, std::move(source_), {script_url_});
  if (prints_result_) write(Stream::Output, format_message(vm_, {result.slot(), 1}) + '\n');
}

void Shell::run_event_loop() {
  while (!outcome_) {
    run_queued_jobs();
    if (const auto rejected = take_unhandled_rejection(vm_); rejected.get() != nullptr) {
      listener_->on_abrupt_end();
      end(Ending::UncaughtError, failure_code);
      fail(Local<Value>(vm_, rejected->result), "Unhandled promise rejection:\n");
    }
    if (outcome_ || !timers_.keep_program_alive()) return;
    if (!timers_.run_next()) sleep(timers_.next_deadline());
  }
}

void Shell::run_queued_jobs() {
  do {
    while (!ticks_.empty()) {
      const Local<ValueArray> tick(vm_, ticks_.front());
      ticks_.pop_front();
      call_with_list(vm_, Local(vm_, tick->at(0)), Value::undefined(), tick->values().subspan(1));
    }
    vm_.run_microtasks();
  } while (!ticks_.empty());
}

void Shell::sleep(std::optional<Clock::time_point> deadline) {
  listener_->on_sleep();
  sleeper_.sleep_until(deadline);
  listener_->on_wake();
  guard([this] {
    vm_.interpreter().handle_interrupt();
    // A program that was cut short must not carry on from its queues.
    if (!outcome_ || outcome_->ending == Ending::Finished) run_queued_jobs();
  });
}

void Shell::exit(int code) {
  end(Ending::Exit, code);
  listener_->on_abrupt_end();
  throw Termination{};
}

int Shell::exit_code() { return to_int32(vm_, get(vm_, process_, "exitCode")); }

void Shell::write(Stream stream, std::string_view text) {
  const int cause = write_all(stream, text);
  if (cause == 0 || stream == Stream::Error) return;
  // The reader has all that it wants, as in `demovm script.js | head`. A socket that
  // was closed with output unread gives the second error.
  if (cause == EPIPE || cause == ECONNRESET) exit(broken_pipe_code);
  throw_error(vm_, ErrorType::Error,
              "Cannot write to stdout: " + std::generic_category().message(cause));
}

// The first reason for ending stands.
void Shell::end(Ending ending, int code) {
  if (!outcome_) outcome_ = {ending, code};
}

void Shell::fail(Handle<Value> error, const std::string& excerpt) {
  std::string text = describe(error);
  try {
    text = inspect(vm_, error, {.brackets_bare_errors = false});
    write_all(Stream::Error,
              fmt::format("{}{}{}\n", excerpt, error->is<ErrorObject>() ? "" : "Uncaught ", text));
    listener_->on_uncaught_error(error);
  } catch (const HeapExhausted&) {
    write_all(Stream::Error, fmt::format("{}Uncaught {}\n", excerpt, text));
  }
}

}  // namespace demovm
