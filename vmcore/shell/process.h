// The process object, and the other globals that scripts written for Node expect.
#pragma once

#include <string>
#include <vector>

#include "runtime/object.h"

namespace demovm {

// `script_path` is empty for code from the command line.
Local<Object> install_process(Vm& vm, const std::string& script_path,
                              const std::vector<std::string>& arguments);

// performance, queueMicrotask, gc and global.
void install_host_globals(Vm& vm);

}  // namespace demovm
