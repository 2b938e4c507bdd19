#include "build_check.h"

#include <charconv>
#include <stdexcept>
#include <string>

#include "blocks.h"

namespace porthole::lua {
namespace {

constexpr std::string_view series = "Lua 5.4.";
constexpr int first_release = 4;

/// The ident reads "$LuaVersion: Lua 5.4.6  Copyright...".
std::string_view running_release() {
  const char* const volatile linked = lua_ident;  // Volatile, since it may be absent.
  const std::string_view ident = linked != nullptr ? linked : "";
  const std::size_t start = ident.find("Lua 5");
  if (start == std::string_view::npos) return "another Lua";
  return ident.substr(start, ident.find(' ', start + series.size()) - start);
}

bool is_known(std::string_view release) {
  if (!release.starts_with(series)) return false;
  int patch = 0;
  std::from_chars(release.data() + series.size(), release.data() + release.size(), patch);
  return patch >= first_release;
}

/// Compares what the API says with what the fields say, before any list is followed.
bool fields_agree(lua_State* state) {
  const Thread& thread = Thread::of(state);
  if (thread.tag != Tag::Thread) return false;
  if (thread.top - thread.frame->function - 1 != lua_gettop(state)) return false;
  if (thread.hook != lua_gethook(state) || thread.hook_mask != lua_gethookmask(state)) return false;

  const Global& global = *thread.global;
  void* data = nullptr;
  if (global.allocate != lua_getallocf(state, &data) || global.allocator_data != data) return false;
  if (global.registry.table() != lua_topointer(state, LUA_REGISTRYINDEX)) return false;
  // The main thread and the global state share a block.
  return reinterpret_cast<const Thread*>(&global) - 1 == global.main_thread;
}

/// Every object's size depends on its layout, so a sum that is right to the byte vouches for all.
bool sizes_add_up(lua_State* state) {
  const Global& global = *Thread::of(state).global;
  std::size_t sum = string_table_size(global);
  global.for_each_object([&](const Object& object) {
    sum += size_of(object);
    for_each_part(object, [&](Part, Address, std::size_t size) { sum += size; });
  });
  const std::size_t kilobytes = lua_gc(state, LUA_GCCOUNT);
  return sum == global.bytes() && (global.is_finalizing() || sum / 1024 == kilobytes);
}

}  // namespace

void check_build(lua_State* state) {
  const std::string release(running_release());
  if (!is_known(release)) {
    throw std::runtime_error("this module needs Lua 5.4.4 or a later 5.4, but runs in " + release);
  }
  if (!fields_agree(state) || !sizes_add_up(state)) {
    throw std::runtime_error("this " + release +
                             " is patched or configured so that its objects are not laid out as "
                             "in the stock release");
  }
}

}  // namespace porthole::lua
