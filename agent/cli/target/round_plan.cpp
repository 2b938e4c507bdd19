#include "cli/target/round_plan.h"

#include <algorithm>

#include "analysis/heap/growth.h"

namespace porthole::cli {
namespace {

using analysis::growth_window;

constexpr std::uint64_t factor = 4;
constexpr std::uint64_t thorough_rounds = 1024;
constexpr std::size_t confirming_stretches = 3;

// The limits of one stretch.
constexpr std::uint64_t max_rounds = 4096;
constexpr double max_seconds = 4;
constexpr double max_objects = 100'000;
constexpr double max_bytes = 64e6;

}  // namespace

RoundPlan::RoundPlan(std::uint64_t total_rounds)
    : is_fixed_(total_rounds > 0),
      rounds_(is_fixed_ ? (total_rounds + growth_window - 1) / growth_window : 1) {}

bool RoundPlan::is_last() const {
  return stretch_number_ >= growth_window &&
         (is_fixed_ || stretches_at_limit_ >= confirming_stretches);
}

bool RoundPlan::is_thorough() const {
  return is_last() || (stretch_number_ >= growth_window && rounds_ >= thorough_rounds);
}

void RoundPlan::advance(const Stretch& measured) {
  // The first round pays for all that is set up once, so it is no proof of a limit.
  const bool is_first = stretch_number_++ == 1;
  if (is_fixed_) return;
  const double load =
      std::max({measured.time.count() / max_seconds, measured.added_objects / max_objects,
                measured.added_bytes / max_bytes});
  const double affordable = std::min<double>(max_rounds, rounds_ / std::max(load, 1e-9));
  const std::uint64_t wanted = rounds_ * factor;
  if (!is_first && affordable <= wanted) ++stretches_at_limit_;
  // Equal stretches could keep time with a buffer's flushes, and see it a little fuller each time.
  const double shortened = affordable * (stretches_at_limit_ == 2 ? 0.79 : 1);
  rounds_ = std::clamp<std::uint64_t>(shortened, 1, wanted);
}

}  // namespace porthole::cli
