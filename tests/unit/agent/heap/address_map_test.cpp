#include "heap/address_map.h"

#include <catch2/catch.hpp>
#include <map>
#include <optional>
#include <random>

namespace porthole {

TEST_CASE("an address map agrees with std::map") {
  // From one page that fills up, to many regions that collide in the cache of recent ones.
  const std::uintptr_t stride = GENERATE(8, 72, 4096, std::uintptr_t{256} << 20);
  std::mt19937 random(stride);
  AddressMap<std::uint32_t> map;
  std::map<Address, std::uint32_t> model;
  for (std::uint32_t step = 0; step < 6000; ++step) {
    const Address address{(std::uintptr_t{1} << 40) + random() % 512 * stride};
    // It grows until nearly every slot is taken, and then empties.
    if (random() % 20 < (step < 4000 ? 19 : 1)) {
      const auto [record, added] = map.try_insert(address, step);
      REQUIRE(added == model.emplace(address, step).second);
      REQUIRE(*record == model.at(address));
    } else {
      std::optional<std::uint32_t> taken;
      map.take(address, [&](std::uint32_t record) { taken = record; });
      const auto expected = model.extract(address);
      REQUIRE(taken == (expected ? std::optional(expected.mapped()) : std::nullopt));
      REQUIRE(map.find(address) == nullptr);
    }
    if (step % 1000 != 0) continue;
    std::vector<std::pair<const Address, std::uint32_t>> listed;
    map.for_each([&](Address at, std::uint32_t record) { listed.emplace_back(at, record); });
    REQUIRE(std::ranges::equal(listed, model));
  }
}

}  // namespace porthole
