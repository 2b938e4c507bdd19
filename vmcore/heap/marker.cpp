// The first half of a full collection: finding what is alive.
#include <unordered_map>

#include "heap/collector.h"
#include "runtime/cells.h"

namespace demovm {
namespace {

// What is found during marking and dealt with later.
struct Deferred {
  // So that a huge cell does not put all its children on the stack at once.
  std::vector<Cell*> large_cells;
  std::vector<Value*> weak_slots;
  std::vector<WeakTable*> weak_tables;
  // The values of weak entries, under keys that are not marked yet. A chain of entries thus takes
  // linear time.
  std::unordered_multimap<const Cell*, Value> waiting_values;
};

// The inner loop. It is small, and is used by value, so that its state stays in registers.
class Scanner final : public Tracer<Scanner> {
 public:
  static constexpr size_t large_size = 4096;

  Scanner(std::span<const char> space, MarkBitmap::Bits marks, Cell** stack, Deferred& deferred)
      : begin_(reinterpret_cast<uintptr_t>(space.data())),
        size_(space.size()),
        marks_(marks),
        top_(stack),
        deferred_(&deferred) {}

  void reach(Value value) {
    if (!note_target(value) || marks_.is_marked(value.bits() - begin_)) return;
    __builtin_prefetch(value.as_cell());
    *top_++ = value.as_cell();
  }

  void shape(Object& object) { reach(object.shape()); }

  void weak(const char*, Value& slot) {
    if (note_target(slot)) append(deferred_->weak_slots, &slot);
  }

  void ephemerons(WeakTable& table) {
    highest_target_ = UINTPTR_MAX;
    append(deferred_->weak_tables, &table);
  }

  // Marks all that the stack leads to, short of what is deferred.
  template <bool has_waiting_values>
  void drain(Cell** bottom, Region* regions) {
    while (top_ != bottom) {
      Cell* const cell = *--top_;
      const auto address = reinterpret_cast<uintptr_t>(cell);
      if (marks_.is_marked(address - begin_)) continue;
      prefetch_around(cell);
      const size_t size = cell->size();
      marks_.mark(address - begin_, size);

      highest_target_ = 0;
      if (size < large_size) [[likely]] {
        visit_cell(cell, *this);
      } else if (!cell->is<FlatString>()) {
        append(deferred_->large_cells, cell);
      }
      Region& region = regions[(address - begin_) / Region::size];
      region.first_cell = std::min(region.first_cell, address);
      region.highest_target = std::max(region.highest_target, highest_target_);
      if constexpr (has_waiting_values) release_values_of(cell);
    }
  }

  Cell** top() const { return top_; }

 private:
  template <typename T>
  [[gnu::noinline]] static void append(std::vector<T>& list, T item) {
    list.push_back(item);
  }

  // Whether the value is a cell.
  bool note_target(Value value) {
    if (value.bits() - begin_ >= size_) return false;
    highest_target_ = std::max<uintptr_t>(highest_target_, value.bits());
    return true;
  }

  void release_values_of(const Cell* key) {
    if (!key->is<Object>() || key->as<Object>()->existing_hash() == 0) return;
    const auto [first, last] = deferred_->waiting_values.equal_range(key);
    for (auto waiting = first; waiting != last; ++waiting) reach(waiting->second);
  }

  uintptr_t begin_;
  size_t size_;
  MarkBitmap::Bits marks_;
  Cell** top_;
  Deferred* deferred_;
  uintptr_t highest_target_ = 0;  // Of the cell being scanned.
};

// Feeds the scanner, a batch at a time, from the roots and from what it has deferred.
class Marker final : public Tracer<Marker> {
 public:
  // Each reference is pushed at most once, so the stack never outgrows the space plus a batch.
  Marker(std::span<const char> space, MarkBitmap& marks)
      : begin_(space.data()),
        marks_(marks),
        stack_(space.size() + batch_size * sizeof(Cell*)),
        scanner_(space, marks.bits(), bottom(), deferred_),
        regions_(space.size() / Region::size + 1) {}

  void reach(Value value) {
    note_target(value);
    scanner_.reach(value);
    if (scanner_.top() == bottom() + batch_size) drain();
  }
  void shape(Object& object) { reach(object.shape()); }
  void weak(const char* name, Value& slot) {
    note_target(slot);
    scanner_.weak(name, slot);
  }
  void ephemerons(WeakTable& table) {
    highest_target_ = UINTPTR_MAX;
    scanner_.ephemerons(table);
  }

  std::vector<Region> finish() {
    // Each weak table is put off until the rest is marked, when few keys are still in doubt.
    for (size_t tables_done = 0;;) {
      drain();
      if (!deferred_.large_cells.empty()) {
        Cell* const cell = deferred_.large_cells.back();
        deferred_.large_cells.pop_back();
        scan_large(cell);
      } else if (tables_done < deferred_.weak_tables.size()) {
        for (const auto& pair : deferred_.weak_tables[tables_done++]->entries())
          reach_once_key_is_live(pair);
      } else {
        break;
      }
    }
    clear_dead_references();
    return std::move(regions_);
  }

 private:
  static constexpr size_t batch_size = 32;

  Cell** bottom() const { return reinterpret_cast<Cell**>(stack_.begin()); }

  void note_target(Value value) {
    if (value.is_cell()) highest_target_ = std::max<uintptr_t>(highest_target_, value.bits());
  }

  void scan_large(Cell* cell) {
    highest_target_ = 0;
    visit_cell(cell, *this);
    Region& region = regions_[(reinterpret_cast<char*>(cell) - begin_) / Region::size];
    region.highest_target = std::max(region.highest_target, highest_target_);
  }

  void drain() { deferred_.waiting_values.empty() ? drain_with<false>() : drain_with<true>(); }

  template <bool has_waiting_values>
  [[gnu::flatten, gnu::noinline]] void drain_with() {
    Scanner scanner = scanner_;
    scanner.drain<has_waiting_values>(bottom(), regions_.data());
    scanner_ = scanner;
  }

  void reach_once_key_is_live(const HashTable::Entry& pair) {
    if (pair.key.is_hole() || !pair.value.is_cell()) return;
    if (marks_.is_marked(pair.key.as_cell())) {
      reach(pair.value);
    } else {
      deferred_.waiting_values.emplace(pair.key.as_cell(), pair.value);
    }
  }

  void clear_dead_references() {
    for (Value* const slot : deferred_.weak_slots) {
      if (slot->is_cell() && !marks_.is_marked(slot->as_cell())) *slot = Value();
    }
    for (WeakTable* const table : deferred_.weak_tables) {
      for (auto& pair : table->entries()) {
        if (!pair.key.is_hole() && !marks_.is_marked(pair.key.as_cell())) table->remove(pair);
      }
    }
  }

  const char* begin_;
  uintptr_t highest_target_ = 0;  // Of the large cell being scanned.
  MarkBitmap& marks_;
  Reservation stack_;
  Deferred deferred_;
  Scanner scanner_;
  std::vector<Region> regions_;
};

}  // namespace

std::vector<Region> mark_live_cells(Heap& heap, MarkBitmap& marks) {
  Marker marker(heap.old_space(), marks);
  trace_roots(heap, marker);
  return marker.finish();
}

}  // namespace demovm
