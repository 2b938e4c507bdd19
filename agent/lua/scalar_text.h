// Writes a value as `tostring` would, without metamethods and without calling Lua.
#pragma once

#include <string>

#include "layout.h"

namespace porthole::lua {

std::string scalar_text(Slot value);

}  // namespace porthole::lua
