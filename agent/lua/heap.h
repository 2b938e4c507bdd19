// The heap part of the host. It sits in front of Lua's allocator, where it sees every block come
// and go, new coroutines and functions among them.
#pragma once

#include <porthole/heap.h>

#include <atomic>
#include <memory>

#include "block_cache.h"
#include "interrupter.h"
#include "sources.h"
#include "stack_walker.h"
#include "threads.h"

namespace porthole::lua {

class Heap final : public HeapHost {
 public:
  /// Those who hear of new and freed blocks.
  struct Listeners {
    Threads& threads;
    Sources& sources;
    StackWalker& stack;
    Interrupter& interrupter;
  };

  /// `service` is a thread of our own, on which finalizers can run.
  Heap(lua_State* service, const Listeners& listeners, bool caches_blocks);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  HeapUsage usage() override;
  void collect(Collection collection) override;
  void describe(const GraphRequest& request, GraphSink& sink) override;
  void observe(HeapObserver* observer, AllocationBudget budget) override;

 private:
  /// Apart, since it must stay if the program has put an allocator of its own in front, or has lent
  /// this one out. Libraries such as Lanes make states of their own with it, for other threads.
  struct Allocator {
    void* serve_stranger(void* block, std::size_t old_size, std::size_t size);
    void* create_other_state(std::size_t size);

    BlockCache blocks;
    Heap* heap = nullptr;
    /// By Lua's `osize` modulo 256: whether the call may concern us.
    std::array<bool, 256> watched{};

    const void* const own_thread = __builtin_thread_pointer();
    /// Null while the next call from that thread is for `other_state`.
    std::atomic<const void*> served_thread = own_thread;
    Thread* other_state = nullptr;
    std::atomic<bool> is_lent = false;
    Allocator* retired_before = nullptr;
  };

  static void* allocate(void* data, void* block, std::size_t old_size, std::size_t size);
  void* create(std::size_t type, std::size_t size) noexcept;
  void* resize(void* block, std::size_t old_size, std::size_t size) noexcept;
  void* release(void* block, std::size_t size) noexcept;
  bool adopt(void* block, std::size_t type, std::size_t size) noexcept;
  void report(void* block, std::size_t size) noexcept;

  lua_State* service_;
  Global& global_;
  Listeners listeners_;
  std::unique_ptr<Allocator> allocator_;
  HeapObserver* observer_ = nullptr;
  AllocationBudget budget_ = report_no_allocation;
};

}  // namespace porthole::lua
