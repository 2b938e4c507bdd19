#include "shell/options.h"

#include <CLI/CLI.hpp>

namespace demovm {
namespace {

class Help : public CLI::Formatter {
  std::string make_usage(const CLI::App*, std::string) const override {
    return "Usage: demovm [OPTIONS] SCRIPT [ARGUMENT...]\n"
           "       demovm [OPTIONS] -e CODE [ARGUMENT...]\n";
  }
};

}  // namespace

ShellOptions parse_command_line(CLI::App& app, int argc, const char* const* argv) {
  constexpr size_t largest_heap_mb = 16384;
  ShellOptions options;
  size_t heap_mb = options.heap.max_size >> 20;

  app.set_version_flag("-v,--version", "demovm " DEMOVM_VERSION);
  app.add_option("-e,--eval", options.code, "Run CODE in place of a script")->type_name("CODE");
  const auto* const print =
      app.add_option("-p,--print", options.code, "Run CODE and print its value")
          ->type_name("CODE")
          ->excludes("--eval");
  app.add_option("--max-heap-size", heap_mb, "End the program if its live data outgrows this")
      ->check(CLI::Range(size_t{1}, largest_heap_mb))
      ->option_text("MB (" + std::to_string(heap_mb) + ")");
  app.add_flag("--gc-stress", options.heap.stress, "Collect garbage at every allocation");
  app.add_flag("--expose-gc")->description("Accepted as in Node; gc() is always there");
  app.formatter(std::make_shared<Help>());
  app.footer(R"(A SCRIPT of - is read from stdin. What follows SCRIPT is the script's own.

Examples:
  demovm --inspect app.js
  demovm --inspect=9230 app.js
  demovm --cpu-prof --heap-prof app.js)");
  app.prefix_command();
  app.parse(argc, argv);

  // Not a positional option, which would take an argument such as "[a,b]" apart.
  options.arguments = app.remaining();
  const std::string first = options.arguments.empty() ? "" : options.arguments.front();
  if (first == "--") {
    options.arguments.erase(options.arguments.begin());
  } else if (first.starts_with('-') && first != "-") {
    throw CLI::ExtrasError(std::vector{first});
  }

  options.heap.max_size = heap_mb << 20;
  options.print_result = print->count() > 0;
  if (!options.code) {
    if (options.arguments.empty()) throw CLI::RequiredError("A script, or -e CODE,");
    options.script = options.arguments.front();
    options.arguments.erase(options.arguments.begin());
  }
  return options;
}

}  // namespace demovm
