#include "cli/commands/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <system_error>

#include "cli/io/text.h"
#include "cli/io/units.h"

namespace porthole::cli {

Command& Command::required(const std::string& name, std::string& value, const std::string& help) {
  app_.add_option(name, value, help)->required()->type_name(name.starts_with('-') ? "TEXT" : "");
  return *this;
}

Command& Command::option(const std::string& name, std::string& value, const std::string& help) {
  app_.add_option(name, value, help);
  return *this;
}

Command& Command::option(const std::string& name, std::size_t& value, const std::string& help) {
  CLI::Option* option = app_.add_option(name, value, help)->type_name("N");
  option->check(CLI::Range(1, 1'000'000'000).description(""));
  if (value != 0) option->capture_default_str();
  return *this;
}

Command& Command::option(const std::string& name, std::chrono::milliseconds& value,
                         const std::string& help) {
  const auto store = [name, &value](const std::string& text) {
    const auto parsed = parse_duration(text);
    if (!parsed) {
      throw CLI::ValidationError(name, "'" + text + "' is not a time such as 500ms, 10s or 2m");
    }
    value = *parsed;
  };
  app_.add_option_function<std::string>(name, store, help)->type_name("TIME");
  return *this;
}

Command& Command::flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
  return *this;
}

Command& Command::choices(const std::string& name, const std::vector<std::string>& words) {
  app_.get_option(name)->check(CLI::IsMember(words).description(""));
  return *this;
}

Command& Command::exclusive(const std::string& first, const std::string& second) {
  app_.get_option(first)->excludes(app_.get_option(second));
  return *this;
}

void Command::on_run(std::function<ExitCode()> action) {
  app_.callback([action = std::move(action), &exit_code = exit_code_] { exit_code = action(); });
}

CommandLine::CommandLine()
    : app_(std::make_unique<CLI::App>(
          "Finds leaks and hot spots in any runtime that speaks V8's profiling formats.",
          "porthole")) {
  app_->set_version_flag("--version", "porthole " PORTHOLE_VERSION);
  app_->require_subcommand(0, 1);
  app_->footer(R"(Examples:
  porthole leaks 127.0.0.1:9229 --run 'handleRequest()'
  porthole record snapshot 127.0.0.1:9229 -o app.heapsnapshot
  porthole summary app.heapsnapshot
  porthole why app.heapsnapshot Session
  porthole ticks v8.log

`porthole SUBCOMMAND --help` has more.)");
}

CommandLine::~CommandLine() = default;

Command CommandLine::add(const std::string& name, const std::string& summary,
                         const std::string& footer) {
  return {*app_->add_subcommand(name, summary)->footer(footer), exit_code_};
}

int CommandLine::run(int argc, const char* const* argv) {
  const auto fail = [](std::string_view message) {
    note(fmt::format("porthole: {}", message));
    return static_cast<int>(ExitCode::Error);
  };
  try {
    app_->parse(argc, argv);
    if (app_->get_subcommands().empty()) {
      std::fputs(app_->help().c_str(), stderr);
      return static_cast<int>(ExitCode::Error);
    }
    if (std::fflush(stdout) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot write the report");
    }
    return static_cast<int>(exit_code_);
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ExtrasError&) {
    // CLI11 would list them all, last first.
    const std::string first = app_->remaining(true).front();
    const bool is_command = app_->get_subcommands().empty() && !first.starts_with('-');
    return fail(fmt::format("{} '{}' (see --help)",
                            is_command ? "unknown command" : "unexpected argument", first));
  } catch (const CLI::ParseError& error) {
    return fail(fmt::format("{} (see --help)", error.what()));
  } catch (const std::bad_alloc&) {
    return fail("out of memory");
  } catch (const std::exception& error) {
    return fail(error.what());
  }
}

}  // namespace porthole::cli
