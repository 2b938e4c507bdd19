// Finds a captured node by the address that its object had.
#pragma once

#include <porthole/types.h>

#include <array>
#include <bit>
#include <boost/unordered/unordered_flat_map.hpp>

#include "heap/address_map.h"
#include "heap/column.h"

namespace porthole {

/// An address in 32 bits: the heap's 1 MiB regions are numbered as they are met.
enum class AddressKey : std::uint32_t {};

/// A host that walks its heap in address order costs a bit per 8 bytes: a node's ordinal is that
/// of the first node in its 512 bytes, plus the bits before its own. Nodes out of order are
/// listed, and indexed after the pause.
class NodeIndex {
 public:
  static constexpr std::uint32_t missing = ~0U;

  /// Throws std::length_error past 32,768 regions.
  AddressKey key(Address address) {
    const auto bits = static_cast<std::uintptr_t>(address);
    const std::uintptr_t region = bits >> region_bits;
    Recent& recent = recent_[region % recent_.size()];
    if (recent.region != region) [[unlikely]] {
      recent = {region, first_key(region)};
    }
    return AddressKey{recent.first_key + static_cast<std::uint32_t>(bits / 8 % keys_per_region)};
  }

  void add(AddressKey key, std::uint32_t node) {
    Word& word = word_of(key);
    if (word.bits == 0) word.first_node = node;
    if (word.bits < bit_of(key) && word.first_node + std::popcount(word.bits) == node) {
      word.bits |= bit_of(key);
    } else {
      strays_.push_back({key, node});
    }
  }

  /// Call it after the last `add` and before the first `find`.
  void index_strays();

  std::uint32_t find(AddressKey key) {
    const Word& word = word_of(key);
    if ((word.bits & bit_of(key)) == 0) return find_stray(key);
    return word.first_node + std::popcount(word.bits & (bit_of(key) - 1));
  }

  void clear();

 private:
  static constexpr unsigned region_bits = 20;
  static constexpr std::uint32_t keys_per_region = 1 << (region_bits - 3);

  struct Recent {
    std::uintptr_t region = ~std::uintptr_t{0};
    std::uint32_t first_key = 0;
  };
  struct Word {
    std::uint64_t bits;
    std::uint32_t first_node;
  };
  struct Stray {
    AddressKey key;
    std::uint32_t node;
  };

  Word& word_of(AddressKey key) { return words_[static_cast<std::uint32_t>(key) / 64]; }
  static std::uint64_t bit_of(AddressKey key) {
    return std::uint64_t{1} << static_cast<std::uint32_t>(key) % 64;
  }
  std::uint32_t first_key(std::uintptr_t region);
  std::uint32_t find_stray(AddressKey key);

  std::array<Recent, 1024> recent_;
  boost::unordered_flat_map<std::uintptr_t, std::uint32_t> first_keys_;
  Column<Word> words_;
  Column<Stray> strays_;
  AddressMap<std::uint32_t> stray_nodes_;
};

}  // namespace porthole
