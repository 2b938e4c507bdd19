// Writes a profile in the formats of other tools.
#pragma once

#include <functional>
#include <string_view>

#include "analysis/profile/stack_profile.h"

namespace porthole::analysis {

using ByteSink = std::function<void(std::string_view)>;

/// A `Profile` message of pprof's profile.proto. Its users expect it gzipped. Profile stores
/// file it under `start`, in nanoseconds since 1970.
void write_pprof(const StackProfile& profile, std::uint64_t start, const ByteSink& write);

/// A line of "outer;inner amount" for each stack, as flamegraph.pl and speedscope read. The
/// text is safe to show in a terminal.
void write_folded(const StackProfile& profile, const ByteSink& write);

}  // namespace porthole::analysis
