// Turns Lua values into what the Console shows, and keeps them alive while a client holds them.
#pragma once

#include <porthole/value.h>

#include <optional>
#include <stdexcept>

#include "names.h"
#include "sources.h"

namespace porthole::lua {

/// Runs `body(state)` so that a Lua error, which is a longjmp, becomes an exception. The body must
/// not throw, nor hold anything with a destructor.
template <typename Body>
void protect(lua_State* state, int results, Body body) {
  lua_pushcfunction(state, [](lua_State* inner) {
    Body& called = *static_cast<Body*>(lua_touserdata(inner, 1));
    lua_pop(inner, 1);
    called(inner);
    return lua_gettop(inner);
  });
  lua_pushlightuserdata(state, &body);
  if (lua_pcall(state, 1, results, 0) == LUA_OK) return;
  const String* message = Thread::of(state).top[-1].string();
  lua_pop(state, 1);
  throw std::runtime_error(std::string(message != nullptr ? message->text() : "Lua failed"));
}

/// A thread of our own for calls into Lua, so that no stack of the program's is touched. Its
/// first slot is the table of what clients hold.
class Values {
 public:
  Values(lua_State* service, Sources& sources) : service_(service), sources_(sources) {}

  /// It runs no script and no collection step. Pass the same `names` for values made together.
  Value wrap(Slot value, std::optional<Names>& names);
  Value wrap(Slot value);

  /// What a value with a handle stands for.
  static Slot unwrap(const Value& value);
  /// It may raise a Lua error.
  static void push(lua_State* state, const Value& value);

  /// The table that `wrap` adds to.
  const Table* held() const { return Thread::of(service_).stack[1].table(); }

 private:
  class Held;

  void describe_function(Slot function, const Names& names, Value& value);

  lua_State* service_;
  Sources& sources_;
};

/// Null unless it is a table or a full userdata that has one.
const Table* metatable_of(Slot value);

}  // namespace porthole::lua
