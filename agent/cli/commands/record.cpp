// `porthole record`: saves a snapshot or a profile of a running program.
#include <fmt/core.h>

#include "cli/commands/commands.h"
#include "cli/commands/report.h"
#include "cli/io/output_file.h"
#include "cli/io/text.h"
#include "cli/io/units.h"
#include "cli/target/client.h"

namespace porthole::cli {
namespace {

struct Options {
  std::string kind;
  std::string target;
  std::string output;
  std::string baseline;
  std::chrono::milliseconds duration{0};
  std::size_t interval = 0;
};

constexpr std::string_view take_snapshot = "HeapProfiler.takeHeapSnapshot";

void commit(OutputFile& file, const std::string& path) {
  file.commit();
  note(fmt::format("Saved {} to {}", format_bytes(file.bytes_written()), path));
}

class Recorder {
 public:
  explicit Recorder(const Options& options) : options_(options), client_(options.target) {
    client_.catch_interrupts();
  }

  void record() {
    // A path that cannot be written should fail before the recording, not after it.
    OutputFile file(options_.output);
    if (options_.kind == "snapshot") {
      if (!options_.baseline.empty()) save_baseline();
      if (!options_.baseline.empty() || options_.duration.count() > 0) let_program_run();
      write_snapshot(take_snapshot, file);
    } else if (options_.kind == "allocations") {
      client_.call("HeapProfiler.enable");
      client_.call("HeapProfiler.startTrackingHeapObjects", R"({"trackAllocations":true})");
      let_program_run();
      write_snapshot("HeapProfiler.stopTrackingHeapObjects", file);
    } else if (options_.kind == "heap-sample") {
      client_.call("HeapProfiler.enable");
      client_.call("HeapProfiler.startSampling", interval_as("samplingInterval"));
      let_program_run();
      write_profile("HeapProfiler.stopSampling", file);
    } else {
      client_.call("Profiler.enable");
      if (options_.interval > 0) {
        client_.call("Profiler.setSamplingInterval", interval_as("interval"));
      }
      client_.call("Profiler.start");
      let_program_run();
      write_profile("Profiler.stop", file);
    }
    commit(file, options_.output);
  }

 private:
  std::string interval_as(std::string_view name) const {
    return options_.interval > 0 ? fmt::format(R"({{"{}":{}}})", name, options_.interval) : "{}";
  }

  void let_program_run() {
    client_.let_run();
    note("Recording; Ctrl-C ends it and saves");
    Progress progress("Recording");
    const bool is_timed = options_.duration.count() > 0;
    client_.wait(is_timed ? std::optional(options_.duration) : std::nullopt, &progress);
  }

  void save_baseline() {
    OutputFile file(options_.baseline);
    write_snapshot(take_snapshot, file);
    commit(file, options_.baseline);
  }

  void write_snapshot(std::string_view method, OutputFile& file) {
    Progress progress("Taking the snapshot");
    SnapshotStream stream(client_, method, R"({"reportProgress":true})", &progress);
    std::vector<char> buffer(std::size_t{1} << 16);
    while (const std::size_t size = stream.read(buffer)) {
      file.write({buffer.data(), size});
      progress.update("Received " + format_bytes(file.bytes_written()));
    }
    if (file.bytes_written() == 0) throw std::runtime_error("the target sent no snapshot");
  }

  void write_profile(std::string_view method, OutputFile& file) {
    const Message reply = client_.call(method);
    if (reply.profile.empty()) throw std::runtime_error("the target sent no profile");
    file.write(reply.profile);
  }

  const Options& options_;
  Client client_;
};

void check(const Options& options) {
  if (options.interval > 0 && options.kind != "cpu" && options.kind != "heap-sample") {
    throw std::runtime_error("--interval is for cpu and heap-sample");
  }
  if (options.baseline.empty()) return;
  if (options.kind != "snapshot") throw std::runtime_error("--baseline is for snapshot");
  if (options.baseline == options.output || is_same_file(options.baseline, options.output)) {
    throw std::runtime_error("--baseline needs a file of its own");
  }
}

}  // namespace

void add_record(CommandLine& line) {
  const auto options = std::make_shared<Options>();
  line.add("record", "Save a snapshot or a profile of a running program", R"(Kinds:
  snapshot     the heap as it is                                    .heapsnapshot
  allocations  the heap, with the stack that allocated each object  .heaptimeline
  heap-sample  a cheap sample of what allocates                     .heapprofile
  cpu          where the time goes                                  .cpuprofile

Without --for, a recording lasts until Ctrl-C or the program's end.

Examples:
  porthole record snapshot 127.0.0.1:9229 -o app.heapsnapshot
  porthole record cpu 127.0.0.1:9229 --for 10s -o app.cpuprofile
  porthole record allocations unix:/run/app.sock -o app.heaptimeline.gz)")
      .required("KIND", options->kind, "snapshot, allocations, heap-sample or cpu")
      .choices("KIND", {"snapshot", "allocations", "heap-sample", "cpu"})
      .required("TARGET", options->target, target_help)
      .required("-o,--output", options->output, "The file to write, gzipped if it ends in .gz")
      .option("--for", options->duration, "How long to record, or to wait before a snapshot")
      .option("--interval", options->interval,
              "Between samples: microseconds for cpu, bytes for heap-sample")
      .option("--baseline", options->baseline, "Also save a snapshot at the start, for `diff`")
      .on_run([options] {
        check(*options);
        Recorder(*options).record();
        return ExitCode::Success;
      });
}

}  // namespace porthole::cli
