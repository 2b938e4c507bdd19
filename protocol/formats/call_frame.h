// A function as CPU and allocation profiles name it: CDP's Runtime.CallFrame.
#pragma once

#include <cstdint>
#include <string>

namespace porthole::formats {

struct CallFrame {
  std::string function_name;
  std::string url;
  std::uint32_t script_id = 0;  // 0: no script.
  std::int32_t line = -1;       // Of the definition, from 0.
  std::int32_t column = -1;

  bool operator==(const CallFrame&) const = default;
};

}  // namespace porthole::formats
