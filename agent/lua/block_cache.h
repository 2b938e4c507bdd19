// Keeps some of the small blocks that Lua frees, for its next requests of the same size.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include "lua_api.h"

namespace porthole::lua {

/// Once the agent has a thread, glibc's malloc takes locks, which costs a program that mostly
/// allocates up to a tenth of its time. Malloc's own cache is too small for a collector's sweep.
class BlockCache {
 public:
  /// Stands in front of the allocator that `state` has now. It keeps nothing unless `wanted`, nor
  /// from an allocator of the host's own, which may count or limit its blocks.
  BlockCache(lua_State* state, bool wanted);

  /// With the rules of lua_Alloc.
  void* reallocate(void* block, std::size_t old_size, std::size_t size) {
    if (size == 0) return release(block, old_size);
    return block == nullptr ? create(old_size, size) : resize(block, old_size, size);
  }

  void* create(std::size_t type, std::size_t size) {
    return has(size) ? take(size) : call_next(nullptr, type, size);
  }
  void* release(void* block, std::size_t size) {
    if (block == nullptr || !fits(size)) return call_next(block, size, 0);
    if (size > room_) [[unlikely]] {
      return overflow(block, size);
    }
    room_ -= size;
    std::memcpy(block, static_cast<const void*>(&lists_[size]), sizeof(void*));
    lists_[size] = block;
    return nullptr;
  }
  void* resize(void* block, std::size_t old_size, std::size_t size);

  /// Frees what it has, and keeps no more.
  void close();

  // These two go round the cache, so any thread may call them.
  void* call_next(void* block, std::size_t old_size, std::size_t size) const {
    return next_(next_data_, block, old_size, size);
  }
  void give_next_to(lua_State* state) const { lua_setallocf(state, next_, next_data_); }

 private:
  static constexpr std::size_t max_block = 256;
  static constexpr std::size_t capacity = 1 << 20;

  bool fits(std::size_t size) const { return size >= sizeof(void*) && size <= largest_; }
  bool has(std::size_t size) const { return size <= max_block && lists_[size] != nullptr; }
  void* take(std::size_t size) {
    void* block = lists_[size];
    std::memcpy(static_cast<void*>(&lists_[size]), block, sizeof(void*));
    __builtin_prefetch(lists_[size], 1);
    room_ += size;
    return block;
  }
  void* overflow(void* block, std::size_t size);
  void flush();

  void* next_data_ = nullptr;
  lua_Alloc next_;
  std::size_t largest_;
  std::size_t room_ = capacity;
  std::size_t turned_away_ = 0;
  std::array<void*, max_block + 1> lists_{};  // By size. A block's first word links to the next.
};

}  // namespace porthole::lua
