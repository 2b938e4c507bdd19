// What the heap tells a profiler. Every call is made on the VM's thread.
#pragma once

#include <span>

#include "heap/cell.h"
#include "heap/mark_bitmap.h"

namespace demovm {

class AllocationListener {
 public:
  // Hears of the allocation that uses up the byte budget, and returns the next budget: 0 asks for
  // every allocation. `address` is that of a cell that is not built yet, or an External's key. Must
  // not allocate in the heap or collect.
  virtual size_t on_allocation(const void* address, size_t size) = 0;

 protected:
  ~AllocationListener() = default;
};

enum class Collection : uint8_t { Minor, Full };

// What became of the cells that started in [begin, end). No other cell moved or died.
class Relocation {
 public:
  // The nursery, whose survivors hold their forwarding addresses.
  Relocation(const char* begin, const char* end) : begin_(begin), end_(end) {}
  // The old space past its dense prefix. Its survivors keep their order.
  Relocation(const char* begin, const char* end, const MarkBitmap& marks, char* new_base)
      : begin_(begin), end_(end), marks_(&marks), new_base_(new_base) {}

  const char* begin() const { return begin_; }
  const char* end() const { return end_; }
  bool is_nursery() const { return marks_ == nullptr; }
  bool contains(const void* address) const { return address >= begin_ && address < end_; }

  // The new address of the cell that started at `address`, within the range, or null if it died.
  Cell* forward(const void* address) const {
    if (is_nursery()) return static_cast<const Cell*>(address)->forwarding_address();
    return marks_->is_marked(address) ? slide(address) : nullptr;
  }

  // In the old space: where a live cell at `address`, or failing that the next one, goes.
  Cell* slide(const void* address) const {
    return reinterpret_cast<Cell*>(new_base_ + marks_->live_bytes_before(address));
  }

  // The same for a cell that may be anywhere.
  template <typename T>
  T* survivor(T* cell) const {
    return contains(cell) ? static_cast<T*>(forward(cell)) : cell;
  }

 private:
  const char* begin_;
  const char* end_;
  const MarkBitmap* marks_ = nullptr;
  char* new_base_ = nullptr;
};

// None of these may allocate in the heap, collect or throw.
class CollectionListener {
 public:
  virtual void on_collection_begin(Collection collection) = 0;
  // Once for the nursery, whose survivors all go to the end of the old space; in a full
  // collection, then once more for the old space. Survivors can be read at their new addresses.
  // `freed` has the keys of the Externals that went with the dead, in ascending order.
  virtual void on_relocation(const Relocation& relocation, std::span<const void* const> freed) = 0;
  virtual void on_collection_end(Collection collection) = 0;

 protected:
  ~CollectionListener() = default;
};

}  // namespace demovm
