// Lua's public API. What other releases of Lua lack is linked weakly, so that the module loads
// into one of them far enough to say which Lua it needs.
#pragma once

#include <lua.hpp>

#pragma weak lua_ident
#pragma weak lua_setiuservalue
#pragma weak lua_newuserdatauv
#pragma weak lua_pcallk
#pragma weak lua_rawgetp
#pragma weak lua_rawsetp
#pragma weak lua_tointegerx
#pragma weak lua_tonumberx
#pragma weak luaL_loadbufferx
#pragma weak luaL_requiref
#pragma weak luaL_setfuncs
