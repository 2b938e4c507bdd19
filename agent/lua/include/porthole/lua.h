/* Chrome DevTools for a C or C++ program that embeds Lua 5.4. Link with porthole::lua.
 *
 *   lua_State* L = luaL_newstate();
 *   luaL_openlibs(L);
 *   if (porthole_lua_attach(L, "9229") != 0) fprintf(stderr, "%s\n", lua_tostring(L, -1));
 *
 * The state must stay on the thread that attached it. lua_close detaches. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* Loads the `porthole` module and, unless `address` is null, listens there. Returns 0, or a Lua
 * status with the message on the stack. It raises no error. */
int porthole_lua_attach(struct lua_State* state, const char* address);

/* Serves the requests that wait. They are otherwise served only while Lua code runs, so call it
 * from a loop that spends long in C. It does nothing for a state that is not attached. */
void porthole_lua_poll(struct lua_State* state);

/* The module's loader, for package.preload or luaL_requiref. */
int luaopen_porthole(struct lua_State* state);

#ifdef __cplusplus
}
#endif
