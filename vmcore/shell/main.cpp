// The demovm command.
#include <fcntl.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "inspector/inspector.h"
#include "shell/shell.h"

namespace {

constexpr int usage_code = 9;  // Node's.

// A profile or a socket would otherwise get a closed one's number, and the script's output with it.
void fill_closed_standard_descriptors() {
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

int run(int argc, char** argv) {
  CLI::App app("Runs JavaScript on a VM that Chrome DevTools can profile.", "demovm");
  demovm::InspectorOptions inspector_options;
  demovm::add_inspector_flags(app, inspector_options);
  demovm::ShellOptions options;
  try {
    options = demovm::parse_command_line(app, argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : usage_code;
  }

  demovm::Shell shell(options);
  demovm::Inspector inspector(shell, std::move(inspector_options));
  return shell.run();
}

}  // namespace

int main(int argc, char** argv) {
  fill_closed_standard_descriptors();
  // A closed pipe ends the program through the shell, so that profiles are still written.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "demovm: %s\n", error.what());
    return 1;
  }
}
