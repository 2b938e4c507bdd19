#include "analysis/ticks/tick_report.h"

#include <algorithm>
#include <utility>

#include "analysis/ticks/tick_profile.h"

namespace porthole::analysis {
namespace {

using Stack = std::span<const TickResolver::NameId>;

Stack innermost(Stack stack, std::size_t frames) {
  return stack.first(std::min(frames, stack.size()));
}

class TickProcessor {
 public:
  explicit TickProcessor(const TickReportOptions& options) : options_(options) {
    if (options.profile) profile_.emplace(resolver_.names());
  }

  void operator()(const tick_log::Tick& tick) {
    const bool is_in_state = tick.state == options_.state.value_or(tick.state);
    if (!is_in_range(tick.time_us) || !is_in_state) {
      ++report_.excluded;
      if (profile_ && is_in_range(tick.time_us)) profile_->add_gap(tick.time_us);
      return;
    }
    const Stack stack = resolver_.resolve(tick.stack, tick.top_of_stack);
    if (report_.ticks() == 0 || tick.time_us < report_.first_us) report_.first_us = tick.time_us;
    report_.last_us = std::max(report_.last_us, tick.time_us);
    ++report_.ticks_by_state[tick.state];
    report_.calls.add(innermost(stack, 2));
    report_.bottom_up.add(innermost(stack, options_.depth));
    count_functions(stack);
    if (profile_) profile_->add(tick.time_us, tick.state, stack);
  }

  void operator()(const tick_log::DroppedTick& row) {
    if (is_in_range(row.time_us)) ++report_.dropped;
  }

  void operator()(const tick_log::ProducersBegin& row) {
    census_.reset();
    if (is_in_range(row.time_us)) census_ = {.time_us = row.time_us};
  }

  void operator()(const tick_log::Producer& row) {
    if (!census_) return;
    census_->bottom_up.add(innermost(resolver_.resolve(row.stack), options_.depth), row.bytes);
  }

  void operator()(const tick_log::ProducersEnd&) {
    if (census_) report_.producers = std::exchange(census_, std::nullopt);
  }

  void operator()(const tick_log::Version&) {}
  void operator()(const auto& code_event) { resolver_.apply(code_event); }

  TickReport finish() && {
    counts_.resize(resolver_.names().size());
    for (std::size_t id = 0; id < counts_.size(); ++id) {
      const CodeName& name = resolver_.names()[id];
      report_.functions.push_back({name, counts_[id].self, counts_[id].total});
      report_.ticks_by_kind.at(static_cast<std::size_t>(name.kind)) += counts_[id].self;
    }
    if (profile_) report_.profile = std::move(*profile_).finish();
    return std::move(report_);
  }

 private:
  struct Counts {
    std::uint64_t self = 0;
    std::uint64_t total = 0;
    std::uint64_t last_tick = 0;
  };

  bool is_in_range(std::int64_t time_us) const {
    return options_.from_us <= time_us && time_us <= options_.to_us;
  }

  void count_functions(Stack stack) {
    counts_.resize(resolver_.names().size());
    ++counts_[stack.front()].self;
    for (const TickResolver::NameId frame : stack) {
      Counts& counts = counts_[frame];
      if (std::exchange(counts.last_tick, report_.ticks()) != report_.ticks()) ++counts.total;
    }
  }

  const TickReportOptions& options_;
  TickResolver resolver_;
  std::vector<Counts> counts_;
  std::optional<TickReport::Producers> census_;
  std::optional<TickProfile> profile_;
  TickReport report_;
};

}  // namespace

TickReport process_ticks(tick_log::Reader& log, const TickReportOptions& options) {
  TickProcessor processor(options);
  while (const auto row = log.next()) std::visit(processor, *row);
  return std::move(processor).finish();
}

}  // namespace porthole::analysis
