// Decides how often `leaks --run` evaluates its expression between snapshots.
#pragma once

#include <chrono>
#include <cstdint>

namespace porthole::cli {

/// A cache looks like a leak until it is full, so the more rounds the better; but a real leak must
/// not bring the target down. Stretches start at one round and grow fourfold, until they reach a
/// limit on rounds, time or growth. A leak is reported only after three stretches at that limit.
class RoundPlan {
 public:
  struct Stretch {
    std::chrono::duration<double> time;
    double added_objects;
    double added_bytes;
  };

  /// With `total_rounds` above 0, five equal stretches add up to that many, or the next multiple.
  explicit RoundPlan(std::uint64_t total_rounds);

  /// The rounds of the coming stretch.
  std::uint64_t rounds() const { return rounds_; }
  /// Whether a leak that is still there after the coming stretch is to be believed.
  bool is_last() const;
  /// Whether finding nothing after the coming stretch is enough.
  bool is_thorough() const;

  void advance(const Stretch& measured);

 private:
  bool is_fixed_;
  std::uint64_t rounds_;
  std::size_t stretch_number_ = 1;
  std::size_t stretches_at_limit_ = 0;
};

}  // namespace porthole::cli
