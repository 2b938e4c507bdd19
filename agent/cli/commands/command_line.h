// How a subcommand declares its arguments. CLI11 is slow to compile, so only this module sees it.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's name.
class App;
}

namespace porthole::cli {

enum class ExitCode { Success = 0, LeakFound = 1, Error = 2 };

/// One subcommand. The variables that it is given must live as long as its action does, so keep
/// them in a shared struct that the action captures. A name with dashes ("-o,--output") is an
/// option and one without ("FILE") is positional.
class Command {
 public:
  Command& required(const std::string& name, std::string& value, const std::string& help);
  Command& option(const std::string& name, std::string& value, const std::string& help);
  /// A whole number above 0. Help shows the initial value as the default, unless it is 0.
  Command& option(const std::string& name, std::size_t& value, const std::string& help);
  /// A time such as 500ms, 10s, 2m or 1h.
  Command& option(const std::string& name, std::chrono::milliseconds& value,
                  const std::string& help);
  Command& flag(const std::string& name, bool& value, const std::string& help);

  /// Limits an argument declared earlier to these words.
  Command& choices(const std::string& name, const std::vector<std::string>& words);
  /// Forbids giving both of two options declared earlier.
  Command& exclusive(const std::string& first, const std::string& second);

  /// An exception from `action` is printed, and the exit code is ExitCode::Error.
  void on_run(std::function<ExitCode()> action);

 private:
  friend class CommandLine;
  Command(CLI::App& app, ExitCode& exit_code) : app_(app), exit_code_(exit_code) {}

  CLI::App& app_;
  ExitCode& exit_code_;
};

class CommandLine {
 public:
  CommandLine();
  ~CommandLine();

  /// `footer` ends the subcommand's help, and is the place for examples.
  Command add(const std::string& name, const std::string& summary, const std::string& footer);

  /// Runs the subcommand that the arguments name, and returns the process's exit code.
  int run(int argc, const char* const* argv);

 private:
  std::unique_ptr<CLI::App> app_;
  ExitCode exit_code_ = ExitCode::Success;
};

}  // namespace porthole::cli
