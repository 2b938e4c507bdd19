#include "inspector/profile_files.h"

#include <fmt/chrono.h>
#include <porthole/gzip.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

namespace demovm {
namespace {

namespace fs = std::filesystem;

// Bounds the memory that a flood of signals can take.
constexpr int max_unwritten_snapshots = 4;

void reporting_failure(const auto& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    std::fputs("demovm: cannot write a profile: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "demovm: %s\n", error.what());
  }
}

void make_folder_for(const std::string& path) {
  std::error_code error;
  fs::create_directories(fs::absolute(path).parent_path(), error);
  if (error) throw std::system_error(error, "cannot write " + path);
}

void save(porthole::Profile& profile, const std::string& path) {
  make_folder_for(path);
  profile.save(path);
}

}  // namespace

ProfileFiles::ProfileFiles(porthole::Agent& agent, const InspectorOptions& options)
    : agent_(agent), options_(options) {
  reporting_failure([&] {
    if (options.cpu.enabled) {
      running_.push_back({agent.record_cpu({std::chrono::microseconds(options.cpu.interval)}),
                          path_for(options.cpu, "CPU", "cpuprofile")});
    }
    if (options.heap.enabled) {
      running_.push_back(
          {agent.record_heap_samples({.interval = static_cast<double>(options.heap.interval)}),
           path_for(options.heap, "Heap", "heapprofile")});
    }
  });
  // Now, while it can still be mended, and not only after a long run.
  for (const Running& running : running_) {
    reporting_failure([&] { make_folder_for(running.path); });
  }
  if (options.ticks.enabled) reporting_failure([&] { start_tick_log(); });
}

bool ProfileFiles::in_use() const {
  return options_.cpu.enabled || options_.heap.enabled || options_.ticks.enabled ||
         options_.snapshot_signal || options_.snapshots_near_limit > 0;
}

void ProfileFiles::write_snapshot() {
  if (unwritten_snapshots_ >= max_unwritten_snapshots) {
    std::fputs("demovm: no snapshot taken, because earlier ones are still being written\n", stderr);
    return;
  }
  reporting_failure([&] {
    snapshot_writer_ = std::jthread([this, snapshot = agent_.take_snapshot(),
                                     path = path_for({}, "Heap", "heapsnapshot"),
                                     earlier = std::move(snapshot_writer_)]() mutable {
      earlier = {};  // Waits for it, so that the files appear in order.
      bool saved = false;
      reporting_failure([&] {
        save(*snapshot, path);
        saved = true;
      });
      snapshot.reset();
      --unwritten_snapshots_;
      if (saved) std::fprintf(stderr, "Wrote snapshot to %s\n", path.c_str());
    });
    ++unwritten_snapshots_;
  });
}

void ProfileFiles::keep_heap_profile() {
  if (!options_.heap.enabled || running_.empty()) return;
  Running& heap = running_.back();
  reporting_failure([&] { heap.kept = heap.recording->profile(); });
}

void ProfileFiles::finish(HeapProfile which) {
  if (tick_log_) reporting_failure([&] { std::exchange(tick_log_, nullptr)->stop(); });
  for (Running& running : std::exchange(running_, {})) {
    reporting_failure([&] {
      if (which == HeapProfile::Current || !running.kept)
        running.kept = running.recording->profile();
      save(*running.kept, running.path);
    });
  }
  wait_for_snapshots();
}

void ProfileFiles::start_tick_log() {
  const ProfileFileOptions& file = options_.ticks;
  const std::string path =
      fs::path(options_.folder) /
      (file.name.empty() ? fmt::format("isolate-{}-v8.log", getpid()) : file.name);
  make_folder_for(path);
  tick_log_ = agent_.log_ticks({.path = path,
                                .interval = std::chrono::microseconds(file.interval),
                                .producers = options_.logs_producers,
                                .gzip = porthole::gzip});
}

std::string ProfileFiles::path_for(const ProfileFileOptions& file, std::string_view prefix,
                                   std::string_view extension) {
  const fs::path folder = file.folder.empty() ? options_.folder : file.folder;
  if (!file.name.empty()) return folder / file.name;
  // The 0 is Node's number for the main thread.
  return folder / fmt::format("{}.{:%Y%m%d.%H%M%S}.{}.0.{:03}.{}", prefix,
                              fmt::localtime(std::time(nullptr)), getpid(), ++files_named_,
                              extension);
}

}  // namespace demovm
