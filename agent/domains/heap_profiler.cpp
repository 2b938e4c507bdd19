// The HeapProfiler domain: snapshots, the allocation timeline and allocation sampling.
#include <algorithm>
#include <atomic>
#include <optional>

#include "clock.h"
#include "domains/decimal.h"
#include "domains/domains.h"
#include "domains/recording_notice.h"
#include "formats/profile_writers.h"
#include "heap/allocation_sampling.h"
#include "heap/allocation_tracking.h"
#include "heap/snapshot_stream.h"
#include "session/session.h"

namespace porthole {
namespace {

using cdp::Call;

/// How far the thread that formats a snapshot has got.
enum class Delivery : std::uint8_t { UnderWay, Done, Failed };
using SharedDelivery = std::shared_ptr<std::atomic<Delivery>>;

class ChunkEvents final : public cdp::MessageSource {
 public:
  explicit ChunkEvents(std::unique_ptr<CapturedGraph> graph)
      : stream_(std::move(graph), SnapshotStream::Framing::JsonString) {}
  ~ChunkEvents() override {
    if (*delivery_ != Delivery::Done) *delivery_ = Delivery::Failed;
  }

  const SharedDelivery& delivery() const { return delivery_; }

  // The stream writes straight into the message, so a chunk is never copied.
  bool next(std::string& message) override {
    message += R"({"method":"HeapProfiler.addHeapSnapshotChunk","params":{"chunk":")";
    if (!stream_.write(message)) {
      *delivery_ = Delivery::Done;
      return false;
    }
    message += R"("}})";
    return true;
  }

 private:
  SnapshotStream stream_;
  SharedDelivery delivery_ = std::make_shared<std::atomic<Delivery>>();
};

ObjectId parse_object_id(std::string_view text) {
  const auto id = from_decimal<ObjectId>(text);
  if (!id) throw cdp::Error("Invalid heap snapshot object id");
  return *id;
}

class HeapProfilerDomain final : public Domain {
 public:
  explicit HeapProfilerDomain(Session& session) : session_(session) {}

  /// Every method works without it, so all that is left is to say whether the host has a heap.
  void enable(Call&) { heap(); }

  void disable(Call&) {
    end_tracking();
    sampling_.reset();
    ids_.reset();
  }

  void collect_garbage(Call&) { heap().collect(); }

  void take_heap_snapshot(Call& call) { send_snapshot(call); }

  void start_tracking(Call& call) {
    const bool with_stacks = call.params().flag("trackAllocations");
    if (is_tracking() && with_stacks && !tracking_->traces()) {
      throw cdp::Error("Heap objects are being tracked without stacks; stop that recording first");
    }
    if (is_tracking()) return;
    end_tracking();
    ids_ = heap().lease_ids();
    // Kept aside until nothing can fail, so that an error leaves no half-started recording.
    auto tracking = std::make_unique<AllocationTracking>(
        heap(), with_stacks, warn_on_early_end(session_, "The allocation timeline"));
    report(tracking->first_mark());
    marks_ = session_.timers().every(AllocationTracking::mark_interval, [this] { mark(); });
    tracking_ = std::move(tracking);
  }

  void stop_tracking(Call& call) {
    const bool was_tracking = is_tracking();
    SharedDelivery delivery = send_snapshot(call);
    if (was_tracking) last_snapshot_ = std::move(delivery);
  }

  void start_sampling(Call& call) {
    const cdp::Params& params = call.params();
    HeapSamplingOptions options{
        .include_freed_by_minor = params.flag("includeObjectsCollectedByMinorGC"),
        .include_freed_by_full = params.flag("includeObjectsCollectedByMajorGC")};
    options.interval = params.number("samplingInterval").value_or(options.interval);
    options.stack_depth = static_cast<std::uint32_t>(std::clamp<double>(
        params.number("stackDepth").value_or(options.stack_depth), 0, CallTree::max_depth));
    if (sampling_) return;
    sampling_.emplace(heap(), options, warn_on_early_end(session_, "Allocation sampling"));
  }

  void get_sampling_profile(Call& call) {
    // Clients match on V8's wording.
    if (!sampling_) throw cdp::Error("V8 sampling heap profiler was not started.");
    call.result().key("profile");
    formats::write(call.result(), sampling_->profile());
  }

  void stop_sampling(Call& call) {
    get_sampling_profile(call);
    call.once_queued([this] { sampling_.reset(); });
  }

  void get_heap_object_id(Call& call) {
    const Address address = session_.objects().address(*call.params().string("objectId"));
    call.result().member("heapSnapshotObjectId", to_decimal(heap().id_at(address)));
  }

  void get_object_by_heap_object_id(Call& call) {
    const ObjectId id = parse_object_id(*call.params().string("objectId"));
    call.result().key("result");
    session_.objects().write(call.result(), heap().address_of(id),
                             call.params().string("objectGroup").value_or(""));
  }

  void add_inspected_heap_object(Call& call) {
    const ObjectId id = parse_object_id(*call.params().string("heapObjectId"));
    if (heap().address_of(id) == Address::Null) throw cdp::Error("Object is not available");
    session_.objects().inspect([&monitor = heap(), id] { return monitor.address_of(id); });
  }

 private:
  HeapMonitor& heap() { return session_.target().instruments.heap(); }

  SharedDelivery send_snapshot(Call& call) {
    session_.check_capture_limit();
    const cdp::Params& params = call.params();
    const SnapshotOptions options{
        .numbers = params.flag("captureNumericValue"),
        // The second is the older spelling of the first.
        .internals =
            params.flag("exposeInternals") || params.boolean("treatGlobalObjectsAsRoots") == false,
        .redact = params.flag("redact") || session_.target().options.redact_snapshots};
    const bool with_progress = params.flag("reportProgress");
    if (with_progress) report_progress(0, 1, false);

    ids_ = heap().lease_ids();
    AllocationTracking::Mark mark;
    const bool with_timeline = is_tracking();
    auto graph = with_timeline ? tracking_->capture(options, mark) : heap().capture(options);
    if (with_timeline) report(mark);
    // DevTools starts to parse at `finished`, so that comes before the chunks.
    const std::size_t nodes = graph->nodes.size();
    if (with_progress) report_progress(nodes, nodes, true);
    auto chunks = std::make_unique<ChunkEvents>(std::move(graph));
    SharedDelivery delivery = chunks->delivery();
    call.reply_after(std::move(chunks));
    return delivery;
  }

  /// A timeline that has been stopped is kept until its snapshot is out. If that fails, it goes on,
  /// so that the client can try again.
  bool is_tracking() {
    if (last_snapshot_ && *last_snapshot_ == Delivery::Failed) last_snapshot_.reset();
    return tracking_ && !last_snapshot_;
  }

  void mark() {
    if (last_snapshot_ && *last_snapshot_ == Delivery::Done) return end_tracking();
    // A client that is not reading gets one long interval, not a pile of events.
    if (!is_tracking() || session_.backlogged()) return tracking_->check_limits();
    if (const auto mark = tracking_->mark()) report(*mark);
  }

  void end_tracking() {
    marks_.reset();
    tracking_.reset();
    last_snapshot_.reset();
  }

  void report(const AllocationTracking::Mark& mark) {
    if (!mark.updates.empty()) {
      session_.notify("HeapProfiler.heapStatsUpdate", [&](cdp::JsonWriter& json) {
        json.begin_array("statsUpdate");
        for (const auto& [interval, live] : mark.updates) {
          json.value(interval);
          json.value(live.count);
          json.value(live.bytes);
        }
        json.end_array();
      });
    }
    session_.notify("HeapProfiler.lastSeenObjectId", [&](cdp::JsonWriter& json) {
      json.member("lastSeenObjectId", static_cast<std::uint32_t>(mark.last_id));
      json.member("timestamp", epoch_ms());
    });
  }

  void report_progress(std::size_t done, std::size_t total, bool finished) {
    session_.notify("HeapProfiler.reportHeapSnapshotProgress", [&](cdp::JsonWriter& json) {
      json.member("done", done);
      json.member("total", total);
      if (finished) json.member("finished", true);
    });
  }

  Session& session_;
  HeapMonitor::IdLease ids_;
  std::unique_ptr<AllocationTracking> tracking_;
  Timer marks_;
  SharedDelivery last_snapshot_;  // Null until the timeline is stopped.
  std::optional<AllocationSampling> sampling_;
};

}  // namespace

DomainDefinition heap_profiler_domain() {
  using enum cdp::Type;
  using cdp::optional, cdp::required;
  using Self = HeapProfilerDomain;
  const std::vector snapshot_parameters = {
      optional("reportProgress", Boolean), optional("treatGlobalObjectsAsRoots", Boolean),
      optional("captureNumericValue", Boolean), optional("exposeInternals", Boolean),
      optional("redact", Boolean)};
  const std::vector profile = {required("profile", Object)};
  return define_domain<Self>({
      .name = "HeapProfiler",
      .methods =
          {
              {"enable", &Self::enable},
              {"disable", &Self::disable},
              {"collectGarbage", &Self::collect_garbage},
              {"takeHeapSnapshot", &Self::take_heap_snapshot, snapshot_parameters},
              {"startTrackingHeapObjects",
               &Self::start_tracking,
               {optional("trackAllocations", Boolean)}},
              {"stopTrackingHeapObjects", &Self::stop_tracking, snapshot_parameters},
              {"startSampling",
               &Self::start_sampling,
               {optional("samplingInterval", Number), optional("stackDepth", Number),
                optional("includeObjectsCollectedByMajorGC", Boolean),
                optional("includeObjectsCollectedByMinorGC", Boolean)}},
              {"getSamplingProfile", &Self::get_sampling_profile, {}, profile},
              {"stopSampling", &Self::stop_sampling, {}, profile},
              {"getHeapObjectId",
               &Self::get_heap_object_id,
               {required("objectId", String)},
               {required("heapSnapshotObjectId", String)}},
              {"getObjectByHeapObjectId",
               &Self::get_object_by_heap_object_id,
               {required("objectId", String), optional("objectGroup", String)},
               {required("result", Object)}},
              {"addInspectedHeapObject",
               &Self::add_inspected_heap_object,
               {required("heapObjectId", String)}},
          },
      .events =
          {
              {"addHeapSnapshotChunk", {required("chunk", String)}},
              {"heapStatsUpdate", {required("statsUpdate", Array)}},
              {"lastSeenObjectId",
               {required("lastSeenObjectId", Integer), required("timestamp", Number)}},
              {"reportHeapSnapshotProgress",
               {required("done", Integer), required("total", Integer),
                optional("finished", Boolean)}},
          },
  });
}

}  // namespace porthole
