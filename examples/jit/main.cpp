// A small JIT that Porthole profiles. It runs a program over and over, recompiling and moving its
// code all the while.
#include <getopt.h>
#include <porthole/agent.h>
#include <porthole/gzip.h>

#include <charconv>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

#include "jit.h"

namespace {

constexpr const char* usage = R"(usage: example-jit [OPTIONS] PROGRAM
  --runs=N          stop after N runs (default 20000; 0 means never)
  --inspect=PORT    serve DevTools
  --prof=FILE       write a tick log
  --interval=US     its sampling interval (default 1000)
  --save-image=FILE save the machine code at the end
  --image=FILE      start from saved machine code
  --withhold-ranges do not tell the profiler where code has no frame)";

constexpr std::int64_t argument = 20;
constexpr std::uint64_t runs_per_collection = 4;

using Options = std::map<std::string, std::string>;

Options parse_options(int argc, char** argv) {
  const option known[] = {{"runs", required_argument},
                          {"inspect", required_argument},
                          {"prof", required_argument},
                          {"interval", required_argument},
                          {"save-image", required_argument},
                          {"image", required_argument},
                          {"withhold-ranges", no_argument},
                          {"help", no_argument},
                          {}};
  Options options{{"runs", "20000"}, {"interval", "1000"}};
  int index = 0;
  int status = 0;
  while ((status = getopt_long(argc, argv, "", known, &index)) == 0) {
    options[known[index].name] = optarg != nullptr ? optarg : "";
  }
  if (options.contains("help")) return options;
  if (status != -1 || optind != argc - 1) throw std::runtime_error(usage);
  options["program"] = std::filesystem::absolute(argv[optind]);
  return options;
}

std::uint64_t number(const Options& options, const std::string& name) {
  const std::string& text = options.at(name);
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || *end != '\0') {
    throw std::runtime_error("--" + name + " needs a number, not '" + text + "'");
  }
  return value;
}

template <typename Stream>
Stream open(const std::string& path) {
  Stream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot open " + path);
  return stream;
}

void run(Options options) {
  auto source = open<std::ifstream>(options["program"]);
  jit::Jit vm(jit::parse(source), options["program"], options.contains("withhold-ranges"));
  if (options.contains("image")) {
    auto image = open<std::ifstream>(options["image"]);
    vm.load_image(image);
  } else {
    vm.compile_all();
  }

  porthole::Agent agent({.code = &vm});
  if (options.contains("inspect")) {
    std::cerr << agent.listen({.address = options["inspect"]}).banner;
  }
  std::unique_ptr<porthole::TickLog> log;
  if (options.contains("prof")) {
    log = agent.log_ticks({.path = options["prof"],
                           .interval = std::chrono::microseconds(number(options, "interval")),
                           .gzip = porthole::gzip});
  }

  const std::uint64_t runs = number(options, "runs");
  std::int64_t result = 0;
  for (std::uint64_t done = 1; runs == 0 || done <= runs; ++done) {
    result = vm.run(argument);
    if (done % runs_per_collection == 0) {
      agent.set_state(porthole::VmState::Collecting);
      vm.collect();
      agent.set_state(porthole::VmState::Running);
    }
    // Runs are short, so this host needs no InterruptHost.
    agent.safepoint();
  }

  if (log) log->stop();
  if (options.contains("save-image")) {
    auto image = open<std::ofstream>(options["save-image"]);
    vm.save_image(image);
  }
  std::cout << result << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Options options = parse_options(argc, argv);
    if (options.contains("help")) {
      std::cout << usage << '\n';
    } else {
      run(options);
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
