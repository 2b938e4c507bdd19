// A map from addresses to small records, dense enough to hold every object of a heap.
#pragma once

#include <porthole/heap.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace porthole {

inline bool any_contains(std::span<const AddressRange> ranges, Address address) {
  for (const AddressRange& range : ranges) {
    if (range.contains(address)) return true;
  }
  return false;
}

/// Keys are not stored and nothing is hashed. Each 4 KiB page of the address space has a bit per
/// possible object, and its records in address order, so a record's position is a count of bits:
///
///   address = | region | page: 8 bits | slot: 9 bits | 000 |
template <typename Record>
class AddressMap {
 public:
  Record* find(Address address) {
    Page* page = existing_page(address);
    const unsigned slot = slot_of(address);
    return page != nullptr && page->has(slot) ? &page->records[page->rank(slot)] : nullptr;
  }

  /// Adds `record` unless the address has one. Returns the one in the map, and whether it is new.
  [[gnu::always_inline]] std::pair<Record*, bool> try_insert(Address address, Record record) {
    Page& page = page_at(address);
    const unsigned slot = slot_of(address);
    const unsigned rank = page.rank(slot);
    if (page.has(slot)) return {&page.records[rank], false};
    if (rank == page.records.size() && rank < page.records.capacity()) [[likely]] {
      page.records.push_back(record);
    } else {
      insert_slowly(page, rank, record);
    }
    page.add(slot);
    last_page_size_ = page.records.size();
    return {&page.records[rank], true};
  }

  /// Removes the record at `address`, if there is one, and then calls `use(record)`.
  [[gnu::always_inline]] void take(Address address, const auto& use) {
    Page* page = existing_page(address);
    const unsigned slot = slot_of(address);
    if (page == nullptr || !page->has(slot)) return;
    const unsigned rank = page->rank(slot);
    const Record record = page->records[rank];
    erase(*page, slot, rank);
    use(record);
  }

  /// Calls `visit(address, record)` in address order.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const auto& [number, region] : regions_) {
      for (std::size_t index = 0; index < pages_per_region; ++index) {
        (*region)[index].for_each(start_of(number, index), visit);
      }
    }
  }

  /// Rekeys the records in `ranges` to where their objects went, and passes those of dead objects
  /// to `on_dead`.
  template <typename OnDead>
  void forward(std::span<const AddressRange> ranges, Forwarder& forwarder, OnDead on_dead) {
    // All pages leave the map first, since an object may move to where another still is.
    for (auto& [start, page] : detach(ranges)) {
      std::array<Address, slots_per_page> addresses;
      std::array<const Record*, slots_per_page> records;
      std::size_t count = 0;
      page.for_each(start, [&](Address address, const Record& record) {
        if (any_contains(ranges, address)) {
          addresses[count] = address;
          records[count++] = &record;
        } else {
          try_insert(address, record);
        }
      });
      forwarder.forward({addresses.data(), count});
      for (std::size_t i = 0; i < count; ++i) {
        const bool kept =
            addresses[i] != Address::Null && try_insert(addresses[i], *records[i]).second;
        if (!kept) on_dead(*records[i]);
      }
      page = Page();
    }
  }

  void clear() {
    regions_.clear();
    recent_.fill({});
  }

 private:
  static constexpr unsigned page_bits = 12;
  static constexpr unsigned region_bits = 20;
  static constexpr std::size_t slots_per_page = 1 << (page_bits - 3);
  static constexpr std::size_t pages_per_region = 1 << (region_bits - page_bits);

  struct Page {
    // 1 in each of seven 9-bit counters.
    static constexpr std::uint64_t counter_ones = 0x0040'2010'0804'0201;

    static std::uint64_t bit(unsigned slot) { return std::uint64_t{1} << slot % 64; }
    bool has(unsigned slot) const { return (words[slot / 64] & bit(slot)) != 0; }

    unsigned rank(unsigned slot) const {
      const unsigned word = slot / 64;
      const unsigned before = word == 0 ? 0 : counters >> 9 * (word - 1) & 0x1ff;
      return before + std::popcount(words[word] & (bit(slot) - 1));
    }

    void add(unsigned slot) {
      words[slot / 64] |= bit(slot);
      counters += counter_ones << 9 * (slot / 64);
    }

    void remove(unsigned slot) {
      words[slot / 64] &= ~bit(slot);
      counters -= counter_ones << 9 * (slot / 64);
    }

    template <typename Visit>
    void for_each(std::uintptr_t start, Visit&& visit) const {
      if (records.empty()) return;
      const Record* record = records.data();
      for (std::size_t word = 0; word < words.size(); ++word) {
        for (std::uint64_t rest = words[word]; rest != 0; rest &= rest - 1) {
          visit(Address{start + 8 * (64 * word + std::countr_zero(rest))}, *record++);
        }
      }
    }

    std::array<std::uint64_t, slots_per_page / 64> words{};
    std::uint64_t counters = 0;  // Counter n is the number of bits set in words 0 to n.
    std::vector<Record> records;
  };

  using Region = std::array<Page, pages_per_region>;

  struct Recent {
    std::uintptr_t number = ~std::uintptr_t{0};
    Region* region = nullptr;  // Null if there is none.
  };

  static std::uintptr_t bits(Address address) { return static_cast<std::uintptr_t>(address); }
  static unsigned slot_of(Address address) { return bits(address) / 8 % slots_per_page; }
  static std::uintptr_t start_of(std::uintptr_t region, std::size_t page) {
    return region << region_bits | page << page_bits;
  }

  [[gnu::noinline]] void insert_slowly(Page& page, unsigned rank, Record record) {
    // Neighbouring pages tend to hold about as many objects, which saves both regrowth and slack.
    if (page.records.capacity() == 0) page.records.reserve(last_page_size_ + 2);
    page.records.insert(page.records.begin() + rank, record);
  }

  [[gnu::noinline]] static void erase(Page& page, unsigned slot, unsigned rank) {
    page.records.erase(page.records.begin() + rank);
    page.remove(slot);
    if (page.records.empty()) page = Page();
  }

  [[gnu::noinline]] Region* find_region(std::uintptr_t number) const {
    const auto found = regions_.find(number);
    return found != regions_.end() ? found->second.get() : nullptr;
  }

  [[gnu::noinline]] void add_region(std::uintptr_t number) {
    regions_.emplace(number, std::make_unique<Region>());
    recent_[number % recent_.size()] = {};
  }

  Page* existing_page(Address address) {
    const std::uintptr_t number = bits(address) >> region_bits;
    Recent& recent = recent_[number % recent_.size()];
    if (recent.number != number) [[unlikely]] {
      recent = {number, find_region(number)};
    }
    if (recent.region == nullptr) return nullptr;
    return &(*recent.region)[(bits(address) >> page_bits) % pages_per_region];
  }

  Page& page_at(Address address) {
    if (Page* page = existing_page(address)) [[likely]] {
      return *page;
    }
    add_region(bits(address) >> region_bits);
    return *existing_page(address);
  }

  std::vector<std::pair<std::uintptr_t, Page>> detach(std::span<const AddressRange> ranges) {
    std::vector<std::pair<std::uintptr_t, Page>> pages;
    for (const AddressRange& range : ranges) {
      auto entry = regions_.lower_bound(bits(range.begin) >> region_bits);
      while (entry != regions_.end() && start_of(entry->first, 0) < bits(range.end)) {
        auto& [number, region] = *entry;
        bool in_use = false;
        for (std::size_t index = 0; index < pages_per_region; ++index) {
          Page& page = (*region)[index];
          if (page.records.empty()) continue;
          const std::uintptr_t start = start_of(number, index);
          if (start < bits(range.end) && start + (1 << page_bits) > bits(range.begin)) {
            pages.emplace_back(start, std::exchange(page, Page()));
          } else {
            in_use = true;
          }
        }
        recent_[number % recent_.size()] = {};
        entry = in_use ? std::next(entry) : regions_.erase(entry);
      }
    }
    return pages;
  }

  std::map<std::uintptr_t, std::unique_ptr<Region>> regions_;
  std::array<Recent, 256> recent_;
  std::size_t last_page_size_ = 0;
};

}  // namespace porthole
