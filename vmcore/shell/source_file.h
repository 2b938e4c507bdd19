// Reads scripts and JSON files as editors save them.
#pragma once

#include <string>

namespace demovm {

// The path "-" means stdin.
// UTF-8, or UTF-16 that starts with a byte order mark; the mark is dropped. Throws
// std::system_error, whose message names the path and the cause.
std::u16string read_source_file(const std::string& path);

}  // namespace demovm
