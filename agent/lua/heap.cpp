#include "heap.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "graph.h"

namespace porthole::lua {
namespace {

// For a new object, Lua passes its type in place of the old size.
constexpr auto new_thread = static_cast<std::size_t>(Tag::Thread);
constexpr auto new_proto = static_cast<std::size_t>(Tag::Proto);
constexpr auto new_table = static_cast<std::size_t>(Tag::Table);

Thread* thread_in(void* block) {
  return reinterpret_cast<Thread*>(static_cast<char*>(block) + LUA_EXTRASPACE);
}

std::size_t count_unfinalized(const Global& global) {
  std::size_t count = 0;
  for (const Object* list : {global.finalizable, global.to_finalize}) {
    for (; list != nullptr; list = list->next) ++count;
  }
  return count;
}

}  // namespace

Heap::Heap(lua_State* service, const Listeners& listeners, bool caches_blocks)
    : service_(service),
      global_(*Thread::of(service).global),
      listeners_(listeners),
      allocator_(new Allocator{{service, caches_blocks}, this}) {
  observe(nullptr, report_no_allocation);
  lua_setallocf(service_, allocate, allocator_.get());
}

Heap::~Heap() {
  allocator_->blocks.close();
  const bool is_in_front = global_.allocator_data == allocator_.get();
  if (is_in_front) allocator_->blocks.give_next_to(service_);
  if (is_in_front && !allocator_->is_lent) return;
  // It may be called for as long as the process lives, and the list tells a leak checker so.
  static std::atomic<Allocator*> last_retired = nullptr;
  Allocator* retired = allocator_.release();
  retired->watched.fill(false);
  retired->retired_before = last_retired.exchange(retired);
}

HeapUsage Heap::usage() { return {.used = global_.bytes(), .reserved = global_.bytes()}; }

// A minor collection is left out, because even a step would run the program's finalizers.
void Heap::collect(Collection collection) {
  if (collection == Collection::Minor) return;
  // The agent is called from a finalizer only as the state closes or the process exits.
  const std::uint8_t stopped = std::exchange(global_.stopped, 0);
  const std::size_t unfinalized = count_unfinalized(global_);
  lua_gc(service_, LUA_GCCOLLECT);
  // What has just been finalized is freed by the next cycle.
  if (count_unfinalized(global_) < unfinalized) lua_gc(service_, LUA_GCCOLLECT);
  global_.stopped = stopped;
}

void Heap::describe(const GraphRequest& request, GraphSink& sink) {
  describe_heap(global_, listeners_.sources, request, sink);
}

void Heap::observe(HeapObserver* observer, AllocationBudget budget) {
  observer_ = observer;
  budget_ = budget;
  allocator_->watched.fill(observer != nullptr);
  for (const std::size_t old_size : {new_thread, new_proto, thread_block_size, sizeof(Proto)}) {
    allocator_->watched[static_cast<std::uint8_t>(old_size)] = true;
  }
}

void* Heap::allocate(void* data, void* block, std::size_t old_size, std::size_t size) {
  Allocator& allocator = *static_cast<Allocator*>(data);
  if (allocator.served_thread.load(std::memory_order_relaxed) != __builtin_thread_pointer())
      [[unlikely]] {
    return allocator.serve_stranger(block, old_size, size);
  }
  if (!allocator.watched[static_cast<std::uint8_t>(old_size)]) [[likely]] {
    return allocator.blocks.reallocate(block, old_size, size);
  }
  if (size == 0) return allocator.heap->release(block, old_size);
  if (block == nullptr) return allocator.heap->create(old_size, size);
  return allocator.heap->resize(block, old_size, size);
}

[[gnu::noinline]] void* Heap::Allocator::serve_stranger(void* block, std::size_t old_size,
                                                        std::size_t size) {
  is_lent = true;
  if (__builtin_thread_pointer() == own_thread) {
    blocks.give_next_to(other_state->state());
    served_thread = own_thread;
  }
  return blocks.call_next(block, old_size, size);
}

// Lua then stores this allocator in the state, so only its next call can take that back.
void* Heap::Allocator::create_other_state(std::size_t size) {
  void* block = blocks.call_next(nullptr, new_thread, size);
  if (block != nullptr) {
    other_state = thread_in(block);
    served_thread = nullptr;
  }
  return block;
}

// These three are not inlined, so that the idle path above saves no registers.
[[gnu::noinline]] void* Heap::create(std::size_t type, std::size_t size) noexcept {
  if (type == new_thread && size > thread_block_size) [[unlikely]] {
    return allocator_->create_other_state(size);
  }
  void* block = allocator_->blocks.create(type, size);
  if (block == nullptr) return nullptr;
  if (type >= new_thread && !adopt(block, type, size))
    return allocator_->blocks.release(block, size);
  const auto report_block = [&] { report(block, size); };
  type == new_table ? listeners_.stack.with_new_table(block, report_block) : report_block();
  return block;
}

[[gnu::noinline]] void* Heap::resize(void* block, std::size_t old_size, std::size_t size) noexcept {
  void* resized = allocator_->blocks.resize(block, old_size, size);
  if (resized == nullptr || observer_ == nullptr) return resized;
  // Growth is charged to the code that caused it, unless its frames are what is being moved.
  if (size > old_size &&
      std::ranges::none_of(listeners_.threads.active(), &Thread::is_relocating)) {
    observer_->on_death(address_of(block));
    report(resized, size);
    return resized;
  }
  if (resized != block) observer_->on_move(address_of(block), address_of(resized));
  if (observer_ != nullptr) observer_->on_resize(address_of(resized), size);
  return resized;
}

[[gnu::noinline]] void* Heap::release(void* block, std::size_t size) noexcept {
  if (block == nullptr) return allocator_->blocks.release(block, size);
  if (size == thread_block_size) listeners_.threads.remove(thread_in(block));
  if (size == sizeof(Proto)) {
    listeners_.stack.on_freed_proto(static_cast<Proto*>(block));
    listeners_.sources.on_freed_proto(static_cast<Proto*>(block));
  }
  if (observer_ != nullptr) observer_->on_death(address_of(block));
  return allocator_->blocks.release(block, size);
}

bool Heap::adopt(void* block, std::size_t type, std::size_t size) noexcept {
  try {
    if (type == new_thread && size == thread_block_size) {
      // The signal handler may look at it before Lua has filled it in.
      std::memset(block, 0, size);
      listeners_.threads.add(*thread_in(block));
    } else if (type == new_proto && size == sizeof(Proto)) {
      const bool wanted = listeners_.sources.on_new_proto(static_cast<Proto*>(block));
      if (wanted) listeners_.interrupter.interrupt_self();
    }
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

inline void Heap::report(void* block, std::size_t size) noexcept {
  if (size <= budget_) {
    budget_ -= size;
  } else if (observer_ != nullptr) {
    budget_ = observer_->on_allocation(address_of(block), size);
  }
}

}  // namespace porthole::lua
