// The `porthole` module as Lua sees it. Lua's errors are longjmps and ours are exceptions, and
// neither may cross the other's frames: this file is where they meet.
#include <porthole/lua.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "build_check.h"
#include "inspector.h"

namespace porthole::lua {
namespace {

/// Its address is the registry's key for a userdata that holds the Inspector*. That userdata's
/// finalizer runs in lua_close, and its user value is the inspector's thread.
constexpr char anchor_key = 0;

Inspector* find_inspector(lua_State* state) {
  lua_rawgetp(state, LUA_REGISTRYINDEX, &anchor_key);
  auto* const* anchor = static_cast<Inspector**>(lua_touserdata(state, -1));
  lua_pop(state, 1);
  return anchor != nullptr ? *anchor : nullptr;
}

/// Runs `action`, and raises what it throws as a Lua error once the exception is gone.
void translating_errors(lua_State* state, const auto& action) {
  std::array<char, 1024> message{};
  try {
    return action();
  } catch (const std::exception& error) {
    std::snprintf(message.data(), message.size(), "%s", error.what());
  }
  luaL_error(state, "porthole: %s", message.data());
}

int with_inspector(lua_State* state, const auto& action) {
  Inspector* inspector = find_inspector(state);
  if (inspector == nullptr) return luaL_error(state, "porthole: the state is closing");
  translating_errors(state, [&] { action(*inspector); });
  return 0;
}

void hook(lua_State* state, lua_Debug* event) {
  // C code that saved this hook may have put it back after the inspector has gone.
  Inspector* inspector = find_inspector(state);
  if (inspector == nullptr) return lua_sethook(state, nullptr, 0, 0);
  const auto [program_hook, terminate] = inspector->on_hook(state, event->event);
  if (terminate) luaL_error(state, "terminated by the debugger");
  if (program_hook != nullptr) program_hook(state, event);
}

const char* check_path(lua_State* state) {
  std::size_t length = 0;
  const char* path = luaL_checklstring(state, 1, &length);
  luaL_argcheck(state, std::string_view(path).size() == length, 1, "path contains a zero byte");
  return path;
}

/// A misspelt option is an error, since it could leave a snapshot unredacted.
void check_options(lua_State* state, int argument, std::initializer_list<std::string_view> known) {
  if (lua_isnoneornil(state, argument)) return;
  luaL_checktype(state, argument, LUA_TTABLE);
  for (lua_pushnil(state); lua_next(state, argument) != 0; lua_pop(state, 2)) {
    lua_pushvalue(state, -2);  // Converting the key itself would upset lua_next.
    const char* name = lua_isstring(state, -1) != 0 ? lua_tostring(state, -1) : "?";
    if (std::ranges::find(known, name) == known.end()) {
      luaL_argerror(state, argument, lua_pushfstring(state, "unknown option '%s'", name));
    }
  }
}

/// Pushes a field of the optional table at `argument`, and returns its type.
int push_option(lua_State* state, int argument, const char* name) {
  if (lua_isnoneornil(state, argument)) {
    lua_pushnil(state);
    return LUA_TNIL;
  }
  return lua_getfield(state, argument, name);
}

int listen(lua_State* state) {
  const char* address = luaL_optstring(state, 1, "");
  const char* url = nullptr;
  with_inspector(state, [&](Inspector& inspector) { url = inspector.listen(address).c_str(); });
  lua_pushstring(state, url);
  return 1;
}

int wait(lua_State* state) { return with_inspector(state, std::mem_fn(&Inspector::wait)); }
int poll(lua_State* state) { return with_inspector(state, std::mem_fn(&Inspector::poll)); }

int snapshot(lua_State* state) {
  const char* path = check_path(state);
  lua_settop(state, 2);
  check_options(state, 2, {"numbers", "redact"});
  const auto flag = [&](const char* name) {
    push_option(state, 2, name);
    return lua_toboolean(state, -1) != 0;
  };
  const SnapshotOptions options{.numbers = flag("numbers"), .redact = flag("redact")};
  return with_inspector(state,
                        [&](Inspector& inspector) { inspector.write_snapshot(path, options); });
}

template <ProfileKind kind>
int start(lua_State* state) {
  check_options(state, 1, {"interval"});
  std::optional<double> interval;
  if (const int type = push_option(state, 1, "interval"); type != LUA_TNIL) {
    luaL_argcheck(state, type == LUA_TNUMBER, 1, "interval must be a number");
    interval = lua_tonumber(state, -1);
  }
  return with_inspector(state, [&](Inspector& inspector) { inspector.start(kind, interval); });
}

template <ProfileKind kind>
int stop(lua_State* state) {
  const char* path = check_path(state);
  return with_inspector(state, [&](Inspector& inspector) { inspector.stop(kind, path); });
}

constexpr std::array<luaL_Reg, 11> functions = {{
    {"listen", listen},
    {"wait", wait},
    {"poll", poll},
    {"snapshot", snapshot},
    {"start_cpu_profile", start<ProfileKind::Cpu>},
    {"stop_cpu_profile", stop<ProfileKind::Cpu>},
    {"start_heap_profile", start<ProfileKind::Heap>},
    {"stop_heap_profile", stop<ProfileKind::Heap>},
    {"start_timeline", start<ProfileKind::Timeline>},
    {"stop_timeline", stop<ProfileKind::Timeline>},
    {nullptr, nullptr},
}};

lua_CFunction wrapped_function(lua_State* state) {
  return lua_tocfunction(state, lua_upvalueindex(1));
}

/// Each wrapper has code of its own, because profiles know a C function by its code.
template <int>
int with_own_hook(lua_State* state) {
  Inspector* inspector = find_inspector(state);
  const lua_CFunction function = wrapped_function(state);
  return inspector != nullptr ? inspector->call_with_own_hook(state, function) : function(state);
}

/// os.exit runs no finalizers, unless it is asked to.
int exit_after_finishing(lua_State* state) {
  if (!lua_isboolean(state, 1)) luaL_optinteger(state, 1, 0);
  if (Inspector* inspector = find_inspector(state)) inspector->finish();
  return wrapped_function(state)(state);
}

/// The wrapper calls the original in its own frame, so errors and stack levels read as before.
void wrap_function(lua_State* state, const char* library, const char* name, lua_CFunction wrapper) {
  const int top = lua_gettop(state);
  if (lua_getfield(state, LUA_REGISTRYINDEX, LUA_LOADED_TABLE) == LUA_TTABLE &&
      lua_getfield(state, -1, library) == LUA_TTABLE) {
    lua_getfield(state, -1, name);
    if (Thread::of(state).top[-1].tag() == Tag::LightFunction) {
      lua_pushcclosure(state, wrapper, 1);
      lua_setfield(state, -2, name);
    }
  }
  lua_settop(state, top);
}

int detach(lua_State* state) {
  auto*& inspector = *static_cast<Inspector**>(lua_touserdata(state, 1));
  // When an earlier finalizer calls os.exit, the collection for the last snapshot leads here.
  if (inspector == nullptr || inspector->is_finishing()) return 0;
  bool lingers = false;
  translating_errors(state, [&] { lingers = inspector->has_unfinished_work(); });
  if (lingers) {
    // A collection would run the finalizer that unloads C modules, which the Console can call.
    if (lua_getfield(state, LUA_REGISTRYINDEX, "_CLIBS") == LUA_TTABLE) {
      lua_pushnil(state);
      lua_setmetatable(state, -2);
    }
    inspector->finish();
  }
  delete std::exchange(inspector, nullptr);
  return 0;
}

/// The standalone interpreter has the script's name in arg[0].
const char* push_script_name(lua_State* state) {
  const bool named = lua_getfield(state, LUA_REGISTRYINDEX, LUA_LOADED_TABLE) == LUA_TTABLE &&
                     lua_getfield(state, -1, LUA_GNAME) == LUA_TTABLE &&
                     (lua_pushliteral(state, "arg"), lua_rawget(state, -2)) == LUA_TTABLE &&
                     lua_rawgeti(state, -1, 0) == LUA_TSTRING;
  return named ? lua_tostring(state, -1) : nullptr;
}

AgentOptions options_for(const char* script) {
  AgentOptions options{.title = script != nullptr ? script : "Lua"};
  std::error_code ignored;
  if (script != nullptr)
    options.url = std::filesystem::absolute(script, ignored).lexically_normal();
  options.check_host = std::getenv("PORTHOLE_CHECK_HOST") != nullptr;
  return options;
}

void attach(lua_State* state) {
  const char* script = push_script_name(state);
  auto*& inspector = *static_cast<Inspector**>(lua_newuserdatauv(state, sizeof(void*), 1));
  inspector = nullptr;
  lua_createtable(state, 0, 1);
  lua_pushcfunction(state, detach);
  lua_setfield(state, -2, "__gc");
  lua_setmetatable(state, -2);
  lua_State* service = lua_newthread(state);
  lua_setiuservalue(state, -2, 1);
  lua_newtable(state);
  lua_createtable(state, 0, 1);
  lua_pushliteral(state, "(held by DevTools)");
  lua_setfield(state, -2, "__name");
  lua_setmetatable(state, -2);
  lua_xmove(state, service, 1);
  lua_rawsetp(state, LUA_REGISTRYINDEX, &anchor_key);

  translating_errors(state, [&] { inspector = new Inspector(service, hook, options_for(script)); });
  wrap_function(state, LUA_DBLIBNAME, "sethook", with_own_hook<0>);
  wrap_function(state, LUA_DBLIBNAME, "gethook", with_own_hook<1>);
  wrap_function(state, LUA_OSLIBNAME, "exit", exit_after_finishing);
  with_inspector(state, std::mem_fn(&Inspector::obey_environment));
}

int load_and_listen(lua_State* state) {
  const auto* address = static_cast<const char*>(lua_touserdata(state, 1));
  luaL_requiref(state, "porthole", luaopen_porthole, 0);
  if (address == nullptr) return 0;
  return with_inspector(state, [&](Inspector& inspector) { inspector.listen(address); });
}

}  // namespace
}  // namespace porthole::lua

using namespace porthole::lua;

int luaopen_porthole(lua_State* state) {
  translating_errors(state, [&] { check_build(state); });
  if (find_inspector(state) == nullptr) attach(state);
  lua_createtable(state, 0, functions.size());
  luaL_setfuncs(state, functions.data(), 0);
  return 1;
}

int porthole_lua_attach(lua_State* state, const char* address) {
  lua_pushcfunction(state, load_and_listen);
  lua_pushlightuserdata(state, const_cast<char*>(address));
  return lua_pcall(state, 1, 0, 0);
}

void porthole_lua_poll(lua_State* state) {
  if (Inspector* inspector = find_inspector(state)) inspector->poll();
}
