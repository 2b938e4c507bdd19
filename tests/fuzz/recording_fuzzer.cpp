// Reads the input as a snapshot or profile. Whatever the readers accept, every report must survive.
#include <cstdlib>

#include "analysis/heap/diff.h"
#include "analysis/heap/leaks.h"
#include "analysis/heap/summary.h"
#include "analysis/heap/why.h"
#include "analysis/profile/exports.h"
#include "analysis/profile/hot_functions.h"
#include "formats/recording.h"
#include "fuzzer.h"

namespace {

using namespace porthole;
using namespace porthole::analysis;

void report_stacks(const StackProfile& profile) {
  find_hot_functions(profile);
  write_folded(profile, [](std::string_view) {});
  write_pprof(profile, 0, [](std::string_view) {});
}

void report_heap(const HeapSnapshot& snapshot) {
  const HeapSummary summary = summarize(snapshot, 5);
  const Classes& classes = summary.classification;
  std::uint64_t shallow = 0;
  for (const auto& totals : summary.classes) shallow += totals.shallow;
  if (shallow != summary.total_size) std::abort();

  find_script_names(snapshot);
  const auto all = std::views::iota(NodeIndex{0}, snapshot.node_count());
  explain(snapshot, {all.begin(), all.end()}, 100);
  compare(take_census(snapshot, classes), take_census(snapshot, classify(snapshot, &classes)));
  LeakFinder finder;
  for (std::uint64_t rounds = 1; !finder.is_ready(); ++rounds) finder.add(snapshot, rounds);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  formats::MemorySource source({reinterpret_cast<const char*>(data), size});
  try {
    const formats::Recording recording = formats::read_recording(source);
    std::visit([](const auto& read) { report_stacks(to_stack_profile(read)); }, recording);
    if (const auto* snapshot = std::get_if<HeapSnapshot>(&recording)) report_heap(*snapshot);
  } catch (const formats::FormatError&) {
    return 0;
  }
  return 0;
}
