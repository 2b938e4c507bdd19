// Writes Profiler.ScriptCoverage by function. As in V8, what is inside a function that did not
// run is left out.
#include "domains/coverage.h"

#include <algorithm>
#include <tuple>

#include "domains/decimal.h"
#include "session/target.h"

namespace porthole {
namespace {

void write_timestamp(cdp::JsonWriter& json) {
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now().time_since_epoch();
  json.member("timestamp", seconds.count());
}

/// Those that ran, and those directly inside one that ran, in source order.
std::vector<const FunctionCalls*> relevant(const std::vector<FunctionCalls>& functions) {
  std::vector<const FunctionCalls*> ordered;
  ordered.reserve(functions.size());
  for (const FunctionCalls& function : functions) ordered.push_back(&function);
  std::ranges::sort(ordered, [](const FunctionCalls* a, const FunctionCalls* b) {
    return std::tie(a->begin, b->end, a) < std::tie(b->begin, a->end, b);  // Outer before inner.
  });

  std::vector<const FunctionCalls*> kept;
  std::vector<const FunctionCalls*> enclosing;
  for (const FunctionCalls* function : ordered) {
    while (!enclosing.empty() && enclosing.back()->end <= function->begin) enclosing.pop_back();
    if (function->count > 0 || (!enclosing.empty() && enclosing.back()->count > 0)) {
      kept.push_back(function);
    }
    enclosing.push_back(function);
  }
  return kept;
}

void write_function(cdp::JsonWriter& json, const FunctionCalls& function) {
  json.begin_object();
  json.member("functionName", function.name);
  json.begin_array("ranges");
  json.begin_object();
  json.member("startOffset", function.begin);
  json.member("endOffset", function.end);
  json.member("count", function.count);
  json.end_object();
  json.end_array();
  json.member("isBlockCoverage", false);
  json.end_object();
}

}  // namespace

void Coverage::Recording::advance(ScriptId script, std::vector<FunctionCalls>& functions) {
  std::vector<Baseline>& baseline = baselines[script];
  baseline.resize(functions.size());
  for (std::size_t i = 0; i < functions.size(); ++i) {
    std::uint32_t& count = functions[i].count;
    const std::uint32_t calls = count - baseline[i].count;
    baseline[i].count = count;
    count = call_counts ? calls : calls > 0 && !baseline[i].reported;
    baseline[i].reported |= calls > 0;
  }
}

std::vector<FunctionCalls> Coverage::calls(ScriptId script) const {
  auto functions = target_.scripts().calls(script);
  if (!functions) throw cdp::Error("This runtime does not count calls");
  return std::move(*functions);
}

void Coverage::start(cdp::Call& call) {
  Recording recording{.call_counts = call.params().flag("callCount"),
                      .triggered_updates = call.params().flag("allowTriggeredUpdates")};
  for (const ScriptId script : target_.scripts().scripts()) {
    std::vector<Baseline>& baseline = recording.baselines[script];
    for (const FunctionCalls& function : calls(script)) baseline.push_back({function.count});
  }
  recording_ = std::move(recording);
  write_timestamp(call.result());
}

void Coverage::take(cdp::JsonWriter& json) {
  if (!recording_) throw cdp::Error("Precise coverage has not been started.");
  write(json, *recording_);
  write_timestamp(json);
}

void Coverage::best_effort(cdp::Call& call) {
  Recording since_load;
  write(call.result(), since_load);
}

void Coverage::write(cdp::JsonWriter& json, Recording& recording) const {
  json.begin_array("result");
  for (const ScriptId id : target_.scripts().scripts()) {
    std::vector<FunctionCalls> functions = calls(id);
    recording.advance(id, functions);
    const std::vector<const FunctionCalls*> shown = relevant(functions);
    const auto script = shown.empty() ? std::nullopt : target_.scripts().script(id);
    if (!script) continue;
    json.begin_object();
    json.member("scriptId", to_decimal(id));
    json.member("url", script->url);
    json.begin_array("functions");
    for (const FunctionCalls* function : shown) write_function(json, *function);
    json.end_array();
    json.end_object();
  }
  json.end_array();
}

}  // namespace porthole
