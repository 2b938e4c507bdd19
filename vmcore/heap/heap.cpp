// Allocation's slow paths, and when and in what order the collector's phases run.
#include "heap/heap.h"

#include <algorithm>
#include <cstring>

#include "heap/collector.h"
#include "heap/handles.h"
#include "runtime/scope_exit.h"

namespace demovm {
namespace {

constexpr size_t megabyte = size_t{1} << 20;
constexpr size_t largest_heap = 16384 * megabyte;  // The bitmap counts words in 32 bits.
constexpr size_t least_growth = 16 * megabyte;     // Between full collections.
constexpr size_t external_bytes_per_minor = 32 * megabyte;
// Under stress, full collections are spaced so that each allocation pays for this much of one.
constexpr size_t stress_bytes_per_allocation = 8192;
// As a header this is no kind, and as a pointer no address.
constexpr int poison = 0xdb;

HeapOptions within_bounds(HeapOptions options) {
  options.max_size = round_to_words(std::min(options.max_size, largest_heap));
  options.nursery_size = round_to_words(std::max(options.nursery_size, 2 * Heap::max_young_size));
  return options;
}

// A full nursery may be promoted into an old space that is already at its limit.
size_t old_space_capacity(const HeapOptions& options) {
  return options.max_size + 2 * options.nursery_size;
}

}  // namespace

const char* kind_name(CellKind kind) {
#define X(name) #name,
  static constexpr std::array names{"Forwarded", DEMOVM_INTERNAL_KINDS(X) DEMOVM_OBJECT_KINDS(X)};
#undef X
  return names.at(static_cast<size_t>(kind));
}

const char* root_group_name(RootGroup group) {
  static constexpr std::array<const char*, root_group_count> names{
      "(stack)",  "(handles)", "(globals)",    "(built-ins)", "(scripts)",
      "(timers)", "(modules)", "(microtasks)", "(inspector)"};
  return names.at(static_cast<size_t>(group));
}

// Under stress there are two old spaces, and each full collection moves everything to the other.
Heap::Heap(HeapOwner& owner, const HeapOptions& options)
    : owner_(owner),
      options_(within_bounds(options)),
      memory_(options_.nursery_size + old_space_capacity(options_) * (options_.stress ? 2 : 1)) {
  nursery_begin_ = reinterpret_cast<uintptr_t>(memory_.begin());
  nursery_size_ = options_.nursery_size;
  top_ = memory_.begin();
  old_begin_ = old_top_ = old_touched_ = memory_.begin() + nursery_size_;
  plan_next_full_collection();
  reset_nursery();
}

Heap::~Heap() = default;

void* Heap::allocate_slowly(size_t size) {
  if (top_ + size > young_end_) [[unlikely]]
    make_room(0);
  settle_budget();
  char* const address = top_;
  budget_top_ = top_ = address + size;
  charge_budget(address, size);
  return address;
}

void* Heap::allocate_old(size_t size) {
  if (options_.stress || total_size() + size > full_threshold_) make_room(size);
  char* const address = old_top_;
  old_top_ += size;
  settle_budget();
  charge_budget(address, size);
  return address;
}

void Heap::make_room(size_t old_bytes) {
  const bool stress_is_due = options_.stress && stress_countdown_-- == 0;
  if (!stress_is_due && total_size() + old_bytes <= full_threshold_) {
    collect(Collection::Minor);
    if (total_size() + old_bytes <= full_threshold_) return;
  }
  collect(Collection::Full);
  if (total_size() + old_bytes > options_.max_size) fail_at_limit();
}

void Heap::fail_at_limit() {
  if (limit_hook_) limit_hook_();
  throw HeapExhausted(options_.max_size);
}

// Takes what the fast path has allocated off the budget.
void Heap::settle_budget() {
  budget_ -= top_ - budget_top_;
  budget_top_ = top_;
}

void Heap::charge_budget(const void* address, size_t size) {
  if (allocation_listener_ != nullptr) {
    budget_ = size > budget_ ? allocation_listener_->on_allocation(address, size) : budget_ - size;
  }
  update_limit();
}

void Heap::update_limit() {
  limit_ = young_end_;
  if (allocation_listener_ != nullptr && budget_ < nursery_size_) {
    limit_ = std::min(limit_, budget_top_ + budget_);
  }
}

void Heap::set_allocation_listener(AllocationListener* listener, size_t budget) {
  allocation_listener_ = listener;
  budget_ = budget;
  budget_top_ = top_;
  update_limit();
}

void Heap::remember(Value* slot) {
  // A slot is listed again each time it goes from old to young, which takes no allocation.
  constexpr size_t worth_sorting = size_t{1} << 18;
  if (remembered_.size() == remembered_.capacity() && remembered_.size() >= worth_sorting) {
    std::ranges::sort(remembered_);
    remembered_.erase(std::unique(remembered_.begin(), remembered_.end()), remembered_.end());
    remembered_.reserve(2 * remembered_.size());
  }
  remembered_.push_back(slot);
}

void Heap::write_range(Value* to, const Value* from, size_t count) {
  if (count == 0) return;
  if (!is_young(to)) {
    for (size_t i = 0; i < count; ++i) {
      if (is_young(from[i]) && !is_young(to[i])) remember(&to[i]);
    }
  }
  std::memmove(to, from, count * sizeof(Value));
}

void Heap::add_external(Cell* owner, std::unique_ptr<External> external, size_t size) {
  if (freed_keys_.capacity() <= externals_.size()) freed_keys_.reserve(2 * externals_.size() + 1);
  externals_.push_back({owner, std::move(external)});
  External& added = *externals_.back().external;
  added.serial_ = ++externals_adopted_;
  resize_external(added, size);
  settle_budget();
  charge_budget(added.key(), size);
}

void Heap::resize_external(External& external, size_t size) {
  external_size_ += size - external.external_size_;
  if (size > external.external_size_) recent_external_size_ += size - external.external_size_;
  external.external_size_ = size;
  if (recent_external_size_ > external_bytes_per_minor || total_size() > options_.max_size) {
    limit_ = young_end_ = top_;
  }
}

void Heap::finish_relocation(const Relocation& relocation, size_t first_external) {
  const std::span<OwnedExternal> at_risk = std::span(externals_).subspan(first_external);
  for (OwnedExternal& owned : at_risk) {
    owned.owner = relocation.survivor(owned.owner);
    if (owned.owner != nullptr) continue;
    external_size_ -= owned.external->external_size_;
    freed_keys_.push_back(owned.external->key());
  }
  const auto dead = std::ranges::remove(at_risk, nullptr, &OwnedExternal::owner);
  old_externals_ = externals_.size() - dead.size();
  externals_.resize(old_externals_);
  if (collection_listener_ != nullptr) collection_listener_->on_relocation(relocation, freed_keys_);
  freed_keys_.clear();
}

void Heap::collect(Collection collection) {
  if (collection_listener_ != nullptr) collection_listener_->on_collection_begin(collection);
  const ScopeExit end([&] {
    if (collection_listener_ != nullptr) collection_listener_->on_collection_end(collection);
  });
  ++collection_counts_[static_cast<size_t>(collection)];
  settle_budget();
  owner_.prepare_for_collection(collection);
  collect_nursery();
  const ScopeExit reset([this] { reset_nursery(); });
  if (collection == Collection::Full) collect_old_space();
}

void Heap::collect_nursery() {
  old_top_ = scavenge(*this, {memory_.begin(), nursery_size_}, remembered_, old_top_);
  remembered_.clear();
  finish_relocation(Relocation(young_begin_, top_), old_externals_);
  recent_external_size_ = 0;
  if (options_.stress) std::memset(young_begin_, poison, top_ - young_begin_);
}

void Heap::reset_nursery() {
  char* const nursery_end = memory_.begin() + nursery_size_;
  // Stress moves on through the nursery, so that what it has poisoned stays so for a while.
  if (!options_.stress || top_ + max_young_size > nursery_end) top_ = memory_.begin();
  young_begin_ = budget_top_ = top_;
  const bool collect_at_once = options_.stress || total_size() > options_.max_size;
  young_end_ = collect_at_once ? top_ : nursery_end;
  update_limit();
}

void Heap::collect_old_space() {
  MarkBitmap marks(old_begin_, old_top_);
  const std::vector<Region> regions = mark_live_cells(*this, marks);
  marks.count_live_words();

  char* new_begin = old_begin_;
  char* dense_end = marks.next_dead(old_begin_);
  if (options_.stress) {
    char* const first_space = memory_.begin() + nursery_size_;
    new_begin = first_space + (old_begin_ == first_space ? old_space_capacity(options_) : 0);
    dense_end = old_begin_;
  }

  const Relocation relocation(dense_end, old_top_, marks, new_begin);
  compact(*this, marks, regions, relocation);
  if (watermark_ != nullptr) watermark_ = new_begin + marks.live_bytes_before(watermark_);
  if (options_.stress) std::memset(old_begin_, poison, old_size());
  old_touched_ = std::max(old_touched_, old_top_);
  old_top_ = new_begin + marks.live_bytes_before(old_top_);
  old_begin_ = new_begin;

  owner_.sweep_weak_tables(relocation);
  finish_relocation(relocation, 0);
  plan_next_full_collection();
}

void Heap::plan_next_full_collection() {
  const size_t growth = std::max(total_size(), least_growth);
  full_threshold_ = std::min(total_size() + growth, options_.max_size);
  stress_countdown_ = old_size() / stress_bytes_per_allocation;

  // Pages that will be filled again before then are kept: faulting them in costs more than marking.
  char* const wanted_end = old_top_ + growth;
  if (!options_.stress && old_touched_ > wanted_end) {
    Reservation::release(wanted_end, old_touched_);
    old_touched_ = wanted_end;
  }
}

HeapUsage Heap::usage() const {
  const size_t old_capacity = full_threshold_ - std::min(full_threshold_, external_size_);
  return {.used = old_size() + (top_ - young_begin_),
          .capacity = std::max(old_capacity, old_size()) + nursery_size_,
          .external = external_size_,
          .limit = options_.max_size};
}

void Heap::visit_roots(RootVisitor& visitor) {
  for (size_t group = 0; group < root_group_count; ++group) {
    const RootLink& ring = rings_[group];
    for (RootLink* link = ring.next(); link != &ring; link = link->next()) {
      Value& slot = static_cast<RootedValue*>(link)->value;
      visitor.visit_one(static_cast<RootGroup>(group), nullptr, slot);
    }
  }
  for (RootLink* link = list_ring_.next(); link != &list_ring_; link = link->next()) {
    auto* const list = static_cast<LocalList*>(link);
    visitor.visit(list->group(), nullptr, list->values());
  }
  owner_.visit_roots(visitor);
}

void Heap::set_watermark() {
  collect(Collection::Minor);
  watermark_ = old_top_;
}

}  // namespace demovm
