#include "heap/node_index.h"

#include <stdexcept>

namespace porthole {
namespace {

Address as_address(AddressKey key) { return Address{8 * static_cast<std::uintptr_t>(key)}; }

}  // namespace

std::uint32_t NodeIndex::first_key(std::uintptr_t region) {
  if (const auto known = first_keys_.find(region); known != first_keys_.end()) return known->second;
  const std::size_t first = first_keys_.size() * keys_per_region;
  if (first > ~0U) throw std::length_error("The heap's objects are spread over more than 32 GiB");
  words_.extend(keys_per_region / 64);
  return first_keys_[region] = first;
}

void NodeIndex::index_strays() {
  for (const Stray& stray : strays_) stray_nodes_.try_insert(as_address(stray.key), stray.node);
  strays_.clear();
}

std::uint32_t NodeIndex::find_stray(AddressKey key) {
  const std::uint32_t* node = stray_nodes_.find(as_address(key));
  return node != nullptr ? *node : missing;
}

void NodeIndex::clear() {
  words_.clear();
  stray_nodes_.clear();
}

}  // namespace porthole
