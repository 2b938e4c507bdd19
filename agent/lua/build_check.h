// Refuses any Lua whose private structures are not the ones in layout.h.
#pragma once

#include "lua_api.h"

namespace porthole::lua {

/// Throws a std::runtime_error that names the Lua found and the one needed. It can be called on
/// the state of any release of Lua.
void check_build(lua_State* state);

}  // namespace porthole::lua
