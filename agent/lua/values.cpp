#include "values.h"

#include <cmath>

#include "scalar_text.h"

namespace porthole::lua {
namespace {

void push_slot(lua_State* state, Slot value) {
  lua_pushnil(state);
  Slot& top = Thread::of(state).top[-1];
  top.payload = value.payload;
  top.bits = value.bits;
}

}  // namespace

class Values::Held final : public Handle {
 public:
  Held(Values& values, Slot value) : values_(values), value_(value) {
    protect(values_.service_, 0, [this](lua_State* state) { store(state, value_); });
  }
  // To clear an entry allocates nothing, so it cannot fail.
  ~Held() override { store(values_.service_, {}); }

  Slot value() const { return value_; }

 private:
  void store(lua_State* state, Slot value) {
    push_slot(state, Slot::of(*values_.held()));
    push_slot(state, value);
    lua_rawsetp(state, -2, this);
    lua_pop(state, 1);
  }

  Values& values_;
  Slot value_;  // Lua's objects never move.
};

const Table* metatable_of(Slot value) {
  if (value.table() != nullptr) return value.table()->metatable;
  return value.tag() == Tag::Userdata ? value.object()->as<Userdata>().metatable : nullptr;
}

Value Values::wrap(Slot value) {
  std::optional<Names> names;
  return wrap(value, names);
}

Value Values::wrap(Slot value, std::optional<Names>& names) {
  switch (value.type()) {
    case LUA_TNIL: return Value::null();
    case LUA_TBOOLEAN: return Value::of_boolean(value.tag() == Tag::True);
    case LUA_TSTRING: return Value::of_string(scalar_text(value));
    case LUA_TNUMBER: {
      const bool is_integer = value.tag() == Tag::Integer;
      const double number =
          is_integer ? static_cast<double>(value.payload.integer) : value.payload.number;
      return {.type = ValueType::Number, .number = number, .text = scalar_text(value)};
    }
    default: break;
  }
  const Table* metatable = metatable_of(value);
  const bool is_function = value.type() == LUA_TFUNCTION;
  if (!names && (metatable != nullptr || is_function)) names.emplace(*Thread::of(service_).global);
  std::string name(metatable != nullptr ? names->class_name(*metatable) : "");
  if (name.empty()) name = lua_typename(service_, value.type());
  Value wrapped{.type = ValueType::Object, .text = name, .class_name = name};
  if (is_function) describe_function(value, *names, wrapped);
  wrapped.handle = std::make_shared<Held>(*this, value);
  return wrapped;
}

Slot Values::unwrap(const Value& value) { return static_cast<Held&>(*value.handle).value(); }

void Values::push(lua_State* state, const Value& value) {
  lua_Integer integer = 0;
  if (value.handle) {
    push_slot(state, unwrap(value));
  } else if (value.type == ValueType::String) {
    lua_pushlstring(state, value.text.data(), value.text.size());
  } else if (value.type == ValueType::Boolean) {
    lua_pushboolean(state, value.number != 0);
  } else if (value.type != ValueType::Number) {
    lua_pushnil(state);
  } else if (std::trunc(value.number) == value.number &&
             lua_numbertointeger(value.number, &integer)) {
    lua_pushinteger(state, integer);
  } else {
    lua_pushnumber(state, value.number);
  }
}

void Values::describe_function(Slot function, const Names& names, Value& value) {
  const Proto* proto =
      function.tag() == Tag::LuaClosure ? function.object()->as<LuaClosure>().proto : nullptr;
  const Sources::Function source = proto != nullptr
                                       ? sources_.describe(*proto)
                                       : Sources::Function{names.c_function_name(function)};
  value.type = ValueType::Function;
  value.text = "function " + source.name + "()";
  value.definition = source.definition;
}

}  // namespace porthole::lua
