#include "cli/target/leak_watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include "cdp/json_writer.h"
#include "cli/target/round_plan.h"
#include "formats/json_fields.h"
#include "formats/recording.h"

namespace porthole::cli {
namespace {

using namespace std::chrono_literals;
using Clock = Client::Clock;

constexpr auto evaluation_timeout = 30s;

// What a round leaves in flight gets this long to finish before a snapshot.
constexpr auto short_pause = 20ms;
constexpr auto last_pause = 1s;

class Watch {
 public:
  explicit Watch(Client& client) : client_(client) {
    client.call("HeapProfiler.enable");
    client.call("HeapProfiler.startTrackingHeapObjects", R"({"trackAllocations":true})");
    client.let_run();
  }

  struct HeapTotals {
    double objects = 0;
    double bytes = 0;
  };

  /// Takes a snapshot after `rounds` more, and brings the verdict up to date.
  HeapTotals inspect(std::uint64_t rounds) {
    if (client_.has_program_ended()) {
      throw std::runtime_error("the program ended before the last round, so there is no verdict");
    }
    // Numbers are asked for so that an array or a map of them is seen to grow.
    SnapshotStream stream(client_, "HeapProfiler.takeHeapSnapshot",
                          R"({"captureNumericValue":true})");
    const formats::Recording recording = formats::read_recording(stream);
    const auto* snapshot = std::get_if<formats::HeapSnapshot>(&recording);
    if (snapshot == nullptr) throw std::runtime_error("the target sent no snapshot");

    verdict_.rounds += rounds;
    verdict_.snapshots += 1;
    verdict_.leaks = finder_.add(*snapshot, verdict_.rounds);
    return {static_cast<double>(snapshot->node_count()), static_cast<double>(snapshot->total_size)};
  }

  const LeakVerdict& verdict() const { return verdict_; }

 private:
  Client& client_;
  analysis::LeakFinder finder_;
  LeakVerdict verdict_;
};

std::string evaluation_params(std::string_view expression) {
  std::string params;
  cdp::JsonWriter json(params);
  json.begin_object();
  json.member("expression", expression);
  json.member("objectGroup", "porthole");
  json.member("awaitPromise", true);
  json.end_object();
  return params;
}

std::string describe_exception(cdp::JsonValue details) {
  std::optional<cdp::JsonValue> text;
  if (const auto exception = details.find("exception")) {
    text = exception->find("description");
    if (!text) text = exception->find("value");
  }
  if (!text || text->kind() != cdp::JsonKind::String) text = formats::field(details, "text");
  const std::string_view message = formats::as_string(*text, "text");
  return std::string(message.substr(0, message.find('\n')));
}

bool is_name(std::string_view expression) {
  return std::ranges::all_of(expression, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '$' || c == '.';
  });
}

void run_round(Client& client, std::string_view params) {
  const auto reply = client.try_call("Runtime.evaluate", params, evaluation_timeout);
  if (!reply) {
    throw std::runtime_error(
        fmt::format("--run did not finish in {} s; if its promise never settles, write `void EXPR`",
                    evaluation_timeout.count()));
  }
  const cdp::JsonDocument document = formats::parse_field(reply->result, "result");
  const cdp::JsonValue result = document.root();
  if (const auto details = result.find("exceptionDetails")) {
    throw std::runtime_error("--run threw " + describe_exception(*details));
  }
  // The inspector would keep the result alive, and that would be a leak of our own making.
  if (formats::field(result, "result").find("objectId")) {
    client.call("Runtime.releaseObjectGroup", R"({"objectGroup":"porthole"})");
  }
}

}  // namespace

LeakVerdict watch_expression(Client& client, const std::string& expression, std::uint64_t rounds) {
  // It would do no work, and so be passed.
  if (is_name(expression)) {
    throw std::runtime_error(fmt::format("--run calls nothing; did you mean '{}()'?", expression));
  }
  const std::string params = evaluation_params(expression);
  Progress progress("");
  Watch watch(client);
  client.wait(short_pause);

  std::optional<Watch::HeapTotals> before;
  for (RoundPlan plan(rounds);;) {
    const std::uint64_t done = watch.verdict().rounds;
    progress.relabel(fmt::format("Rounds {} to {}", done + 1, done + plan.rounds()));
    const Clock::time_point start = Clock::now();
    for (std::uint64_t round = 1; round <= plan.rounds(); ++round) {
      run_round(client, params);
      progress.update(round, plan.rounds());
    }
    const Clock::duration time = Clock::now() - start;
    client.wait(plan.is_last() && rounds == 0 ? Clock::duration(last_pause) : short_pause);

    progress.relabel("Taking a snapshot");
    const Watch::HeapTotals after = watch.inspect(plan.rounds());
    if (plan.is_last() || (plan.is_thorough() && watch.verdict().leaks.empty())) {
      return watch.verdict();
    }
    const Watch::HeapTotals base = before.value_or(after);
    plan.advance({time, after.objects - base.objects, after.bytes - base.bytes});
    before = after;
  }
}

LeakVerdict watch_program(Client& client, std::chrono::milliseconds duration) {
  Progress progress("");
  Watch watch(client);
  for (std::size_t round = 1; round <= analysis::growth_window; ++round) {
    progress.relabel(fmt::format("Round {} of {}", round, analysis::growth_window));
    client.wait(Clock::duration(duration) / analysis::growth_window, &progress);
    progress.relabel("Taking a snapshot");
    watch.inspect(1);
  }
  return watch.verdict();
}

}  // namespace porthole::cli
