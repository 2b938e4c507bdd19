// Every function that has appeared on a recorded stack, each stored once.
#pragma once

#include <porthole/stack.h>

#include <array>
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
inline constexpr std::array all_but_root = {program, idle, collector, truncated};

/// What a sample with no script frames is charged to.
constexpr FunctionId for_state(VmState state) {
  return state == VmState::Collecting ? collector : state == VmState::Idle ? idle : program;
}
}  // namespace pseudo_function

class FunctionTable {
 public:
  FunctionId intern(const FunctionInfo& info);
  formats::CallFrame operator[](FunctionId function) const;
  /// The reverse of operator[].
  FunctionId id_of(const formats::CallFrame& frame);

 private:
  // Line, column, script, name, URL: the numbers come first because they compare fastest.
  using Key = std::tuple<std::uint32_t, std::uint32_t, ScriptId, std::string, std::string>;

  std::map<Key, FunctionId> ids_;
  std::vector<const Key*> keys_;
};

}  // namespace porthole
