// Reads a snapshot or profile, and tells which it is by its contents.
#pragma once

#include <variant>

#include "formats/byte_source.h"
#include "formats/cpu_profile.h"
#include "formats/heap_profile.h"
#include "formats/heap_snapshot.h"

namespace porthole::formats {

using Recording = std::variant<HeapSnapshot, CpuProfile, HeapProfile>;

/// A .heaptimeline is a snapshot. Throws FormatError.
Recording read_recording(ByteSource& source);

}  // namespace porthole::formats
