// `porthole convert`: a profile as pprof or as folded stacks.
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <filesystem>

#include "analysis/profile/exports.h"
#include "cli/commands/commands.h"
#include "cli/commands/report.h"
#include "cli/io/output_file.h"

namespace porthole::cli {
namespace {

using analysis::StackProfile;

struct Options {
  std::string file;
  std::string output;
  std::string format;
};

bool wants_folded(const Options& options) {
  if (!options.format.empty()) return options.format == "folded";
  std::filesystem::path name = options.output;
  if (name.extension() == ".gz") name = name.stem();
  const std::string ending = name.extension();
  for (const char* other : {".svg", ".html", ".png", ".json"}) {
    if (ending != other) continue;
    throw std::runtime_error("convert writes pprof or folded stacks, not " + ending +
                             " (see --help)");
  }
  return options.output == "-" || ending == ".folded" || ending == ".collapsed" || ending == ".txt";
}

/// A profile's own clock has no known origin, but its file was saved as it ended.
std::uint64_t start_time(const std::string& path, const StackProfile& profile) {
  struct stat status{};
  const std::int64_t end = stat(path.c_str(), &status) == 0 ? status.st_mtime : std::time(nullptr);
  const std::uint64_t seconds = std::max<std::int64_t>(0, end - profile.duration_us / 1'000'000);
  return seconds * 1'000'000'000;
}

void run(const Options& options) {
  refuse_to_replace(options.file, options.output);
  const bool is_folded = wants_folded(options);
  const StackProfile profile =
      std::visit([](const auto& recording) { return analysis::to_stack_profile(recording); },
                 load_recording(options.file));
  if (profile.nodes.empty()) {
    throw std::runtime_error(fmt::format(
        "{} is a snapshot without allocation stacks; `porthole record allocations` records them",
        options.file));
  }

  OutputFile output(options.output, is_folded ? Compression::ByExtension : Compression::Gzip);
  const auto write = [&](std::string_view bytes) { output.write(bytes); };
  if (is_folded) {
    write_folded(profile, write);
  } else {
    write_pprof(profile, start_time(options.file, profile), write);
  }
  output.commit();
}

}  // namespace

void add_convert(CommandLine& line) {
  const auto options = std::make_shared<Options>();
  line.add("convert", "Write a CPU or allocation profile as pprof or as folded stacks",
           R"(Examples:
  porthole convert app.cpuprofile -o app.pb.gz && go tool pprof -top app.pb.gz
  porthole convert app.heapprofile -o app.folded
  porthole convert app.cpuprofile -o - | flamegraph.pl > app.svg)")
      .required("FILE", options->file, "A CPU profile, an allocation profile or a timeline")
      .required("-o,--output", options->output, "The file to write, or - for standard output")
      .option("--format", options->format,
              "pprof or folded; by default folded for -, .folded, .collapsed and .txt")
      .choices("--format", {"pprof", "folded"})
      .on_run([options] {
        run(*options);
        return ExitCode::Success;
      });
}

}  // namespace porthole::cli
