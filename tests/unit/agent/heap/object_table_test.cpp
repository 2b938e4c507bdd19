// The object table against a plain map, for a host that reports objects one by one.
#include "heap/object_table.h"

#include <catch2/catch.hpp>
#include <map>
#include <random>

namespace porthole {

TEST_CASE("young objects are found again, even when they compete for the log's index") {
  constexpr std::uintptr_t index_span = 16 << 20;
  // Neighbours 8 bytes apart share a slot, and so do addresses a span apart.
  const std::uintptr_t spans = GENERATE(1, 3);
  const std::uintptr_t spacing = GENERATE(8, 16);
  std::mt19937 random(11);
  const auto anywhere = [&] {
    return Address{4096 + random() % 500 * spacing + random() % spans * index_span};
  };

  ObjectTable table;
  std::map<Address, StackId> model;
  for (std::uint32_t step = 1; step < 150'000; ++step) {
    const Address at = anywhere();
    const Address to = anywhere();
    if (model.try_emplace(at, StackId{step}).second) {
      table.allocated(at, 8, StackId{step});
    } else if (step % 4 != 0) {
      model.erase(at);
      table.died(at);
    } else if (model.try_emplace(to, model[at]).second) {
      model.erase(at);
      table.moved(at, to);
    }
  }
  table.number_new_objects();
  CHECK(table.totals().count == std::ssize(model));
  for (const auto& [address, stack] : model) REQUIRE(table.identify(address, 8).stack == stack);
}

}  // namespace porthole
