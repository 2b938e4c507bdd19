// Every function that has appeared on a recorded stack, each stored once.
#pragma once

#include <porthole/stack.h>

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "formats/call_frame.h"

namespace porthole {

/// Frames that stand for no function of the host.
namespace pseudo_function {
inline constexpr FunctionId root = FunctionId::None;
inline constexpr FunctionId program{1};
inline constexpr FunctionId idle{2};
inline constexpr FunctionId collector{3};
inline constexpr FunctionId truncated{4};
}  // namespace pseudo_function

class FunctionTable {
 public:
  FunctionId intern(const FunctionInfo& info);
  formats::CallFrame operator[](FunctionId function) const;

 private:
  // Line, column, script, name, URL: the numbers come first because they compare fastest.
  using Key = std::tuple<std::uint32_t, std::uint32_t, ScriptId, std::string, std::string>;

  std::map<Key, FunctionId> ids_;
  std::vector<const Key*> keys_;
};

}  // namespace porthole
