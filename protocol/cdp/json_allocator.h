// Memory for RapidJSON's stacks. It would write through a null pointer, so this throws instead.
#pragma once

#include <cstdlib>
#include <new>

namespace porthole::cdp {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON's allocator concept fixes these names.
struct JsonAllocator {
  static void* Realloc(void* block, std::size_t /*old_size*/, std::size_t size) {
    void* resized = std::realloc(block, size);
    if (resized == nullptr) throw std::bad_alloc();
    return resized;
  }
  static void Free(void* block) { std::free(block); }
};
// NOLINTEND(readability-identifier-naming)

}  // namespace porthole::cdp
