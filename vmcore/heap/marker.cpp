// The first half of a full collection: finding what is alive.
#include <unordered_map>

#include "heap/collector.h"
#include "runtime/cells.h"

namespace demovm {
namespace {

class Marker final : public Tracer<Marker> {
 public:
  Marker(Heap& heap, MarkBitmap& marks)
      : marks_(marks),
        begin_(reinterpret_cast<uintptr_t>(heap.old_space().data())),
        size_(heap.old_space().size()),
        regions_(size_ / Region::size + 1) {}

  [[gnu::always_inline]] void reach(Value value) {
    if (!note_target(value) || marks_.is_marked(value.as_cell())) return;
    __builtin_prefetch(value.as_cell());
    stack_.push_back(value.as_cell());
  }

  [[gnu::always_inline]] void shape(Object& object) { reach(object.shape()); }

  void weak(const char*, Value& slot) {
    if (note_target(slot)) weak_slots_.push_back(&slot);
  }

  [[gnu::always_inline]] void values(std::span<Value> slots) {
    if (slots.size() > batch_size) [[unlikely]]
      return reach_in_batches(slots);
    for (const Value slot : slots) reach(slot);
  }

  void entry(Value key, Value value) {
    reach(key);
    reach(value);
    keep_stack_short();
  }

  // An entry whose key is not marked yet waits for it, so a chain of entries takes linear time.
  void ephemerons(WeakTable& table) {
    highest_target_ = UINTPTR_MAX;
    weak_tables_.push_back(&table);
  }

  std::vector<Region> finish() {
    drain();
    // Each table is put off until the rest is marked, when few keys are still in doubt.
    for (size_t done = 0; done < weak_tables_.size(); ++done) {
      for (const auto& pair : weak_tables_[done]->entries()) reach_once_key_is_live(pair);
      drain();
    }
    clear_dead_references();
    return std::move(regions_);
  }

 private:
  static constexpr size_t batch_size = 256;

  // Whether the value is a cell.
  [[gnu::always_inline]] bool note_target(Value value) {
    if (value.bits() - begin_ >= size_) return false;
    highest_target_ = std::max<uintptr_t>(highest_target_, value.bits());
    return true;
  }

  void drain() {
    while (!stack_.empty()) {
      Cell* const cell = stack_.back();
      stack_.pop_back();
      if (!marks_.is_marked(cell)) scan(cell);
    }
  }

  [[gnu::always_inline]] void scan(Cell* cell) {
    marks_.mark(cell, cell->size());
    highest_target_ = 0;
    visit_cell(cell, *this);

    const auto address = reinterpret_cast<uintptr_t>(cell);
    Region& region = regions_[(address - begin_) / Region::size];
    region.first_cell = std::min(region.first_cell, address);
    region.highest_target = std::max(region.highest_target, highest_target_);
    if (!waiting_values_.empty()) [[unlikely]]
      release_values_of(cell);
  }

  [[gnu::noinline]] void reach_in_batches(std::span<Value> slots) {
    for (const Value slot : slots) {
      reach(slot);
      keep_stack_short();
    }
  }

  // Called within a huge cell, so that it does not put all its children on the stack at once.
  // It nests only one level deep.
  void keep_stack_short() {
    if (stack_.size() < batch_size || is_nested_) return;
    const uintptr_t outer_highest = highest_target_;
    is_nested_ = true;
    drain();
    is_nested_ = false;
    highest_target_ = outer_highest;
  }

  void reach_once_key_is_live(const HashTable::Entry& pair) {
    if (pair.key.is_hole() || !pair.value.is_cell()) return;
    if (marks_.is_marked(pair.key.as_cell())) {
      reach(pair.value);
    } else {
      waiting_values_.emplace(pair.key.as_cell(), pair.value);
    }
  }

  [[gnu::noinline]] void release_values_of(const Cell* key) {
    if (!key->is<Object>() || key->as<Object>()->existing_hash() == 0) return;
    const auto [first, last] = waiting_values_.equal_range(key);
    for (auto waiting = first; waiting != last; ++waiting) reach(waiting->second);
  }

  void clear_dead_references() {
    for (Value* const slot : weak_slots_) {
      if (slot->is_cell() && !marks_.is_marked(slot->as_cell())) *slot = Value();
    }
    for (WeakTable* const table : weak_tables_) {
      for (auto& pair : table->entries()) {
        if (!pair.key.is_hole() && !marks_.is_marked(pair.key.as_cell())) table->remove(pair);
      }
    }
  }

  MarkBitmap& marks_;
  uintptr_t begin_;
  size_t size_;
  uintptr_t highest_target_ = 0;  // Of the cell being scanned.
  bool is_nested_ = false;
  std::vector<Cell*> stack_;
  std::vector<Region> regions_;
  std::vector<Value*> weak_slots_;
  std::vector<WeakTable*> weak_tables_;
  std::unordered_multimap<const Cell*, Value> waiting_values_;
};

}  // namespace

std::vector<Region> mark_live_cells(Heap& heap, MarkBitmap& marks) {
  Marker marker(heap, marks);
  heap.visit_roots(marker);
  return marker.finish();
}

}  // namespace demovm
