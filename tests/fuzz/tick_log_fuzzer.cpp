// Any bytes, as a tick log: what is read can be written and read again, and every tick is counted.
#include <cstdlib>
#include <numeric>

#include "analysis/ticks/tick_report.h"
#include "fuzzer.h"

namespace {

using namespace porthole;
namespace tick_log = formats::tick_log;

void require(bool condition) {
  if (!condition) std::abort();
}

/// Without libraries, which would have the processor open whatever file the fuzzer names.
std::string rewritten(std::string_view log, const tick_log::Reader::OnProblem& on_problem) {
  formats::MemorySource source(log);
  tick_log::Reader reader(source, on_problem);
  std::string out;
  while (const auto row = reader.next()) {
    const bool is_library = std::holds_alternative<tick_log::SharedLibrary>(*row);
    tick_log::append(out, is_library ? tick_log::Version() : *row);
  }
  return out;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string clean;
  try {
    clean = rewritten({reinterpret_cast<const char*>(data), size}, [](auto, auto) {});
  } catch (const formats::FormatError&) {
    return 0;
  }
  const auto no_problem = [](auto, auto) { std::abort(); };
  require(rewritten(clean, no_problem) == clean);

  formats::MemorySource source(clean);
  tick_log::Reader reader(source, no_problem);
  const analysis::TickReport report = analysis::process_ticks(reader, {.profile = true});
  require(std::reduce(report.ticks_by_kind.begin(), report.ticks_by_kind.end()) == report.ticks());
  require(report.profile->samples.size() == report.ticks());
  return 0;
}
