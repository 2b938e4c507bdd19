#include "host_recordings.h"

#include <stdexcept>

#include "blocked_signals.h"
#include "formats/atomic_file.h"
#include "formats/profile_writers.h"
#include "heap/allocation_sampling.h"
#include "heap/allocation_tracking.h"
#include "heap/snapshot_stream.h"
#include "session/failure.h"

namespace porthole {
namespace {

class SnapshotFile final : public Profile {
 public:
  explicit SnapshotFile(std::unique_ptr<CapturedGraph> graph)
      : stream_(std::move(graph), SnapshotStream::Framing::File) {}

 private:
  bool read_piece(std::string& out) override { return stream_.write(out); }

  SnapshotStream stream_;
};

template <typename Model>
class JsonFile final : public Profile {
 public:
  explicit JsonFile(Model model) : model_(std::move(model)) {}

 private:
  bool read_piece(std::string& out) override {
    if (!model_) return false;
    cdp::JsonWriter json(out);
    formats::write(json, *model_);
    model_.reset();
    return true;
  }

  std::optional<Model> model_;
};

template <typename Instrument>
class SampledRecording final : public Recording {
 public:
  explicit SampledRecording(std::unique_ptr<Instrument> instrument)
      : instrument_(std::move(instrument)) {}

  std::unique_ptr<Profile> profile() override {
    return std::make_unique<JsonFile<decltype(instrument_->profile())>>(instrument_->profile());
  }

 private:
  std::unique_ptr<Instrument> instrument_;
};

class TimelineRecording final : public Recording {
 public:
  TimelineRecording(std::shared_ptr<AllocationTracking> tracking, SnapshotOptions options)
      : tracking_(std::move(tracking)), options_(options) {}

  std::unique_ptr<Profile> profile() override {
    AllocationTracking::Mark mark;
    return std::make_unique<SnapshotFile>(tracking_->capture(options_, mark));
  }

 private:
  std::shared_ptr<AllocationTracking> tracking_;
  SnapshotOptions options_;
};

}  // namespace

bool Profile::read(std::string& out) {
  begun_ = true;
  return read_piece(out);
}

void Profile::save(const std::string& path) {
  if (begun_) throw std::logic_error("cannot write " + path + ": the profile has been read before");
  const SurvivableWrites survivable;
  formats::AtomicFile file(path);
  for (std::string piece; read(piece); piece.clear()) file.write(piece);
  file.commit();
}

std::unique_ptr<Profile> HostRecordings::take_snapshot(const SnapshotOptions& options) {
  HeapMonitor& heap = target_.instruments.heap();
  ids_ = heap.lease_ids();
  return std::make_unique<SnapshotFile>(heap.capture(with_policy(options)));
}

std::unique_ptr<Recording> HostRecordings::record_allocations(const SnapshotOptions& options,
                                                              Timers& timers) {
  auto tracking = std::make_shared<AllocationTracking>(target_.instruments.heap(), true,
                                                       log_early_end("The allocation timeline"));
  tracking->first_mark();
  timelines_.push_back(tracking);
  schedule_marks(timers);
  return std::make_unique<TimelineRecording>(std::move(tracking), with_policy(options));
}

void HostRecordings::schedule_marks(Timers& timers) {
  if (timelines_.empty()) return;
  marks_ = timers.every(AllocationTracking::mark_interval, [this] {
    std::erase_if(timelines_, [](const auto& timeline) { return timeline.expired(); });
    if (timelines_.empty()) marks_.reset();
    for (const auto& timeline : timelines_) timeline.lock()->mark();
  });
}

std::unique_ptr<Recording> HostRecordings::record_heap_samples(const HeapSamplingOptions& options) {
  return std::make_unique<SampledRecording<AllocationSampling>>(
      std::make_unique<AllocationSampling>(target_.instruments.heap(), options,
                                           log_early_end("Allocation sampling")));
}

std::unique_ptr<Recording> HostRecordings::record_cpu(const CpuProfileOptions& options) {
  return std::make_unique<SampledRecording<CpuRecording>>(
      target_.instruments.record_cpu(options, log_early_end("The CPU profile")));
}

SnapshotOptions HostRecordings::with_policy(SnapshotOptions options) const {
  options.redact |= target_.options.redact_snapshots;
  return options;
}

OnEarlyEnd HostRecordings::log_early_end(std::string_view recording) const {
  return [&log = target_.options.log, recording](std::string_view reason) {
    logging_failure(log, [&] { log(early_end_message(recording, reason)); });
  };
}

}  // namespace porthole
