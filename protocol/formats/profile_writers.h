// Writes CPU and allocation profiles, whose files hold the same JSON as the protocol's replies.
#pragma once

#include "cdp/json_writer.h"
#include "formats/cpu_profile.h"
#include "formats/heap_profile.h"

namespace porthole::formats {

/// Times are rounded to this. With finer ones, DevTools' Bottom-up view miscounts self time.
inline constexpr std::int64_t cpu_profile_resolution_us = 125;

void write(cdp::JsonWriter& json, const CpuProfile& profile);
void write(cdp::JsonWriter& json, const HeapProfile& profile);

}  // namespace porthole::formats
