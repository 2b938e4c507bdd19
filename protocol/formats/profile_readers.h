// Reads CPU and allocation profiles from their JSON. Both throw FormatError.
#pragma once

#include "cdp/json_document.h"
#include "formats/cpu_profile.h"
#include "formats/heap_profile.h"

namespace porthole::formats {

CpuProfile read_cpu_profile(cdp::JsonValue json);
HeapProfile read_heap_profile(cdp::JsonValue json);

}  // namespace porthole::formats
