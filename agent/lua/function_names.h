// Lua keeps no name with a function, so this reads it from the line that defines the function.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace porthole::lua {

struct DeclaredName {
  std::string name;  // As written, such as "Account:deposit". Empty if anonymous.
  std::uint32_t column = 1;
};

/// `parameters`, such as "self,amount,...", tell apart the functions of one line. If they do not,
/// the names are joined by " or ".
DeclaredName find_declared_name(std::string_view line, std::string_view parameters);

}  // namespace porthole::lua
