// Turns resolved ticks into a CPU profile for DevTools.
#pragma once

#include <map>
#include <tuple>

#include "analysis/ticks/path_tree.h"
#include "analysis/ticks/tick_resolver.h"
#include "formats/cpu_profile.h"

namespace porthole::analysis {

/// The tiers of a function become one frame, as they are in a live profile.
class TickProfile {
 public:
  /// `names` may grow meanwhile.
  explicit TickProfile(const std::vector<CodeName>& names);

  void add(std::int64_t time_us, tick_log::State state,
           std::span<const TickResolver::NameId> stack);
  /// Stands in for a tick that is left out, because a sample lasts until the next.
  void add_gap(std::int64_t time_us);

  formats::CpuProfile finish() &&;

 private:
  std::uint32_t frame_of(TickResolver::NameId name);
  std::uint32_t intern(formats::CallFrame frame);
  void add_sample(std::int64_t time_us);

  const std::vector<CodeName>& names_;
  std::vector<std::uint32_t> frames_by_name_;  // 0 until known.
  std::map<std::tuple<std::string, std::string, std::int32_t, std::int32_t>, std::uint32_t> frames_;
  std::map<std::string, std::uint32_t> script_ids_;
  std::vector<std::uint32_t> path_;
  PathTree tree_;
  formats::CpuProfile profile_;
};

}  // namespace porthole::analysis
