// The ids by which clients know objects.
#pragma once

#include <cstdint>

namespace porthole {

/// DevTools keeps 32 bits of an id, and places an object in time by its id alone. So ids grow, and
/// are odd: DevTools leaves even ones out of its timeline.
enum class ObjectId : std::uint32_t { None = 0, Root = 1, GcRoots = 3 };

}  // namespace porthole
