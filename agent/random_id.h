// Names that cannot be guessed.
#pragma once

#include <string>

namespace porthole {

/// A UUID from the system's random source. Throws if that fails.
std::string random_id();

}  // namespace porthole
