// Finds the file that require() means, by Node's rules for CommonJS.
#pragma once

#include <optional>
#include <string>

#include "runtime/object.h"

namespace demovm {

// A real, absolute path. `folder` is that of the requiring file. Throws a script error for a
// package.json that is not JSON.
std::optional<std::string> resolve_module(Vm& vm, const std::string& request,
                                          const std::string& folder);

// Both throw a script error that names the path.
std::u16string read_module_source(Vm& vm, const std::string& path);
Local<Value> read_json_file(Vm& vm, const std::string& path);

}  // namespace demovm
