// Stands in for libFuzzer's main: runs a target once on each file that it is given.
#include <cstdio>
#include <fstream>
#include <iterator>
#include <span>
#include <vector>

#include "fuzzer.h"

int main(int argc, char** argv) {
  for (const char* path : std::span(argv + 1, argc - 1)) {
    std::fprintf(stderr, "%s\n", path);
    std::ifstream file(path, std::ios::binary);
    if (!file) return 1;
    const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
  return argc > 1 ? 0 : 1;
}
