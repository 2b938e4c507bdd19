#include "block_cache.h"

#include <algorithm>

namespace porthole::lua {
namespace {

/// Lua does not export its default allocator, but every new state has it.
bool is_default(lua_Alloc allocator) {
  lua_State* fresh = luaL_newstate();
  if (fresh == nullptr) return false;
  const bool is_same = lua_getallocf(fresh, nullptr) == allocator;
  lua_close(fresh);
  return is_same;
}

}  // namespace

BlockCache::BlockCache(lua_State* state, bool wanted)
    : next_(lua_getallocf(state, &next_data_)),
      largest_(wanted && is_default(next_) ? max_block : 0) {}

void* BlockCache::resize(void* block, std::size_t old_size, std::size_t size) {
  if (!has(size) || !fits(old_size)) return call_next(block, old_size, size);
  // GCC would inline a memcpy this short as a string instruction, which is slow to start.
  void* resized = std::memmove(take(size), block, std::min(old_size, size));
  release(block, old_size);
  return resized;
}

void BlockCache::close() {
  flush();
  largest_ = 0;
}

// Sizes that the program no longer asks for would otherwise hold the room for ever.
void* BlockCache::overflow(void* block, std::size_t size) {
  turned_away_ += size;
  if (turned_away_ > 16 * capacity) flush();
  return call_next(block, size, 0);
}

void BlockCache::flush() {
  for (std::size_t size = 0; size <= max_block; ++size) {
    while (has(size)) call_next(take(size), size, 0);
  }
  turned_away_ = 0;
}

}  // namespace porthole::lua
