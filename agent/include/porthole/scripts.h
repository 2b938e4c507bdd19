// The scripts part of the host interface: source links, the Sources panel and coverage.
// Everything here runs on the VM's thread.
#pragma once

#include <porthole/types.h>

#include <optional>
#include <string>
#include <vector>

namespace porthole {

/// The views must last until the next call to the host.
struct Script {
  std::string_view url;  // A plain absolute path, or empty for code that has no file.
  Text source;
};

struct FunctionCalls {
  std::string name;
  /// The function's text in the source, in UTF-16 code units.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  /// Since the script was loaded. It may wrap around.
  std::uint32_t count = 0;
};

/// A host also tells the agent of each new script, through Agent::script_loaded.
class ScriptHost {
 public:
  virtual std::vector<ScriptId> scripts() = 0;
  /// The id comes from a client, and may be any number.
  virtual std::optional<Script> script(ScriptId id) = 0;
  /// Every function of a script, called or not, its top level included, and always in the same
  /// order. A host that counts no calls returns nothing.
  virtual std::optional<std::vector<FunctionCalls>> calls(ScriptId) { return std::nullopt; }

 protected:
  ~ScriptHost() = default;
};

}  // namespace porthole
