// The garbage-collected heap: a copying nursery and a sliding old space, in one reservation.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <new>
#include <vector>

#include "heap/listeners.h"
#include "heap/reservation.h"
#include "heap/roots.h"

namespace demovm {

struct HeapOptions {
  size_t max_size = size_t{4096} << 20;  // Live cells and what they own. At most 16 GB.
  size_t nursery_size = size_t{4} << 20;
  bool stress = false;  // Collect at every allocation, and poison what cells leave behind.
};

struct HeapUsage {
  size_t used;      // By cells, dead ones that await collection included.
  size_t capacity;  // What cells may use before the next full collection.
  size_t external;
  size_t limit;
};

// Thrown when the live data does not fit in max_size. Script cannot catch it.
struct HeapExhausted : std::bad_alloc {
  explicit HeapExhausted(size_t limit) : limit(limit) {}

  size_t limit;
};

// Memory outside the heap that is freed with the cell that owns it. See Heap::adopt().
class External {
 public:
  virtual ~External() = default;
  size_t external_size() const { return external_size_; }
  // Stands for it among cells' addresses. Unlike its own address, it is never reused within a heap.
  const void* key() const {
    return reinterpret_cast<const void*>(uint64_t{1} << 60 | serial_ * word_size);
  }

 private:
  friend class Heap;
  size_t external_size_ = 0;
  uint64_t serial_ = 0;
};

// What the heap needs of the VM around it.
class HeapOwner {
 public:
  // The time to drop caches and dead registers.
  virtual void prepare_for_collection(Collection collection) = 0;
  virtual void visit_roots(RootVisitor& visitor) = 0;
  // The old space was compacted: tables that hold cells weakly must follow.
  virtual void sweep_weak_tables(const Relocation& relocation) = 0;

 protected:
  ~HeapOwner() = default;
};

class Heap {
 public:
  Heap(HeapOwner& owner, const HeapOptions& options);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  // Allocation. Each may collect, which leaves every raw pointer stale, and may throw
  // HeapExhausted. The cell must be fully built before the next one is allocated.

  // Larger cells start in the old space, so Field::init() is not for them.
  static constexpr size_t max_young_size = size_t{64} << 10;

  void* allocate(size_t size) {
    assert(size % word_size == 0 && size <= max_young_size);
    char* const address = top_;
    if (address + size > limit_) [[unlikely]]
      return allocate_slowly(size);
    top_ = address + size;
    return address;
  }
  void* allocate_old(size_t size);

  // A cell that is not an object, with `extra` uninitialised bytes after its fixed fields.
  template <typename T>
  T* make(size_t extra = 0) {
    const size_t size = round_to_words(sizeof(T) + extra);
    return build<T>(size <= max_young_size ? allocate(size) : allocate_old(size), size);
  }
  template <typename T>
  T* make_old(size_t extra = 0) {
    const size_t size = round_to_words(sizeof(T) + extra);
    return build<T>(allocate_old(size), size);
  }

  // Ties `external` to the life of `owner`, and counts `size` towards the next collection.
  // Neither this nor resize_external() collects.
  template <typename T>
  T* adopt(Cell* owner, std::unique_ptr<T> external, size_t size) {
    T* const adopted = external.get();
    add_external(owner, std::move(external), size);
    return adopted;
  }
  void resize_external(External& external, size_t size);

  // For working memory whose size script decides: throws HeapExhausted if it alone passes the
  // limit.
  void check_working_memory(size_t size) {
    if (size > options_.max_size) [[unlikely]]
      fail_at_limit();
  }

  // The write barrier.
  bool is_young(const void* address) const {
    return reinterpret_cast<uintptr_t>(address) - nursery_begin_ < nursery_size_;
  }
  bool is_young(Value value) const { return value.bits() - nursery_begin_ < nursery_size_; }

  // `slot` is in a cell, or at a fixed address in an External whose owner was made old.
  void write(Value& slot, Value value) {
    // A slot that already holds a young cell is already remembered.
    if (is_young(value) && !is_young(&slot) && !is_young(slot)) [[unlikely]]
      remember(&slot);
    slot = value;
  }
  // Copies values into a cell. The ranges may overlap.
  void write_range(Value* to, const Value* from, size_t count);

  // Collection. Either kind leaves the nursery empty. It asks the system for memory only before it
  // moves cells, so if that is refused it throws and the heap is still sound.

  void collect(Collection collection);
  HeapUsage usage() const;
  size_t collection_count(Collection collection) const {
    return collection_counts_[static_cast<size_t>(collection)];
  }

  // Calls visit(Cell*) in address order. Straight after a full collection these are all the live
  // cells, and no others. `visit` must not allocate.
  template <typename Visit>
  void for_each_cell(Visit&& visit) const {
    for (char* address = old_begin_; address < old_top_;) {
      auto* const cell = reinterpret_cast<Cell*>(address);
      address += cell->size();
      visit(cell);
    }
  }
  std::span<const char> old_space() const { return {old_begin_, old_top_}; }
  // Every cell there will ever be is within this range.
  std::span<const char> address_range() const { return {memory_.begin(), memory_.end()}; }

  // Every root: the handles, then the owner's.
  void visit_roots(RootVisitor& visitor);
  const RootLink& root_ring(RootGroup group) const { return rings_[static_cast<size_t>(group)]; }
  const RootLink& list_ring() const { return list_ring_; }

  // Divides the cells that exist now from those made later. Does a minor collection.
  void set_watermark();
  bool is_newer_than_watermark(const Cell* cell) const {
    return is_young(cell) || reinterpret_cast<const char*>(cell) >= watermark_;
  }

  // Hooks. Null, or an empty function, removes one.

  void set_allocation_listener(AllocationListener* listener, size_t budget = 0);
  void set_collection_listener(CollectionListener* listener) { collection_listener_ = listener; }
  // Runs before HeapExhausted is thrown. It may collect and walk the heap, but not allocate in it.
  void set_limit_hook(std::function<void()> hook) { limit_hook_ = std::move(hook); }

 private:
  struct OwnedExternal {
    Cell* owner;
    std::unique_ptr<External> external;
  };

  template <typename T>
  static T* build(void* address, size_t size) {
    T* const cell = new (address) T;
    cell->init_header(T::kinds.first, size);
    return cell;
  }

  void* allocate_slowly(size_t size);
  void make_room(size_t old_bytes);
  [[noreturn]] void fail_at_limit();
  void settle_budget();
  void charge_budget(const void* address, size_t size);
  void update_limit();
  void remember(Value* slot);
  void add_external(Cell* owner, std::unique_ptr<External> external, size_t size);
  // Frees those from `first_external` on whose owners have died, and tells the listener.
  void finish_relocation(const Relocation& relocation, size_t first_external);
  void collect_nursery();
  void collect_old_space();
  void reset_nursery();
  void plan_next_full_collection();
  size_t old_size() const { return old_top_ - old_begin_; }
  size_t total_size() const { return old_size() + external_size_; }

  // The fast paths read only these four.
  char* top_ = nullptr;
  char* limit_ = nullptr;  // Lowered to bring an allocation to the slow path.
  uintptr_t nursery_begin_ = 0;
  size_t nursery_size_ = 0;

  std::array<RootLink, root_group_count> rings_;
  RootLink list_ring_;

  HeapOwner& owner_;
  HeapOptions options_;
  Reservation memory_;
  char* young_begin_ = nullptr;  // The nursery's start, except under stress.
  char* young_end_ = nullptr;    // Where the next minor collection is due.
  char* old_begin_ = nullptr;
  char* old_top_ = nullptr;
  char* old_touched_ = nullptr;  // Pages up to here may be resident.
  const char* watermark_ = nullptr;
  size_t full_threshold_ = 0;
  size_t stress_countdown_ = 0;
  std::array<size_t, 2> collection_counts_{};
  std::vector<Value*> remembered_;

  std::vector<OwnedExternal> externals_;  // Oldest first.
  size_t old_externals_ = 0;              // So many were adopted before the last collection.
  std::vector<const void*> freed_keys_;   // Always has room for all of them.
  size_t external_size_ = 0;
  uint64_t externals_adopted_ = 0;
  size_t recent_external_size_ = 0;  // Added since the last collection.

  AllocationListener* allocation_listener_ = nullptr;
  size_t budget_ = 0;  // As of when top_ was at budget_top_.
  char* budget_top_ = nullptr;
  CollectionListener* collection_listener_ = nullptr;
  std::function<void()> limit_hook_;
};

}  // namespace demovm
