/* A C program that embeds Lua, resumes a coroutine from its own loop, and can be inspected.
 *
 *   example-lua [HOST:]PORT */
#include <lauxlib.h>
#include <lualib.h>
#include <porthole/lua.h>
#include <stdio.h>
#include <unistd.h>

static const char script[] =
    "orders = {}\n"
    "local Order = { __name = 'Order' }\n"
    "function take_orders()\n"
    "  while not closed do\n"
    "    orders[#orders + 1] = setmetatable({ number = #orders }, Order)\n"
    "    coroutine.yield()\n"
    "  end\n"
    "end\n";

int main(int argc, char** argv) {
  lua_State* state = luaL_newstate();
  luaL_openlibs(state);
  if (luaL_dostring(state, script) || porthole_lua_attach(state, argc > 1 ? argv[1] : "9229")) {
    fprintf(stderr, "%s\n", lua_tostring(state, -1));
    lua_close(state);
    return 1;
  }

  lua_State* shop = lua_newthread(state);
  lua_getglobal(shop, "take_orders");
  int results = 0;
  while (lua_resume(shop, state, 0, &results) == LUA_YIELD) {
    for (int step = 0; step < 10; ++step) {
      usleep(5000);
      porthole_lua_poll(state); /* No Lua runs meanwhile, so requests would wait. */
    }
  }
  lua_close(state);
  return 0;
}
