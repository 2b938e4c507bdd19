#include "scalar_text.h"

#include <cstdio>

namespace porthole::lua {

std::string scalar_text(Slot value) {
  if (value.type() == LUA_TNIL) return "nil";
  if (value.type() == LUA_TBOOLEAN) return value.tag() == Tag::True ? "true" : "false";
  if (value.string() != nullptr) return std::string(value.string()->text());
  if (value.tag() == Tag::Integer) return std::to_string(value.payload.integer);

  std::array<char, 48> buffer{};
  if (value.tag() != Tag::Float) {
    const char* type = lua_typename(nullptr, value.type());
    std::snprintf(buffer.data(), buffer.size(), "%s: %p", type, value.payload.pointer);
    return buffer.data();
  }
  std::snprintf(buffer.data(), buffer.size(), LUA_NUMBER_FMT, value.payload.number);
  std::string text = buffer.data();
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

}  // namespace porthole::lua
