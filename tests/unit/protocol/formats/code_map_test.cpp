#include "formats/code_map.h"

#include <catch2/catch.hpp>
#include <random>
#include <vector>

namespace porthole::formats {

TEST_CASE("a code map agrees with a plain list of ranges") {
  using Range = CodeMap<int>::Range;
  CodeMap<int> map;
  std::vector<Range> list;
  const auto place = [&list](const Range& added) {
    std::erase_if(list, [&](const Range& old) {
      return old.start < added.start + added.size && added.start < old.start + old.size;
    });
    list.push_back(added);
  };

  std::mt19937 random(7);
  for (int step = 1; step < 1000; ++step) {
    const std::uint64_t address = random() % 100;
    const auto known = std::ranges::find(list, address, &Range::start);
    if (step % 4 == 0) {
      map.remove(address);
      if (known != list.end()) list.erase(known);
    } else if (step % 2 == 0) {
      const std::uint64_t to = random() % 100;
      map.move(address, to);
      if (known != list.end()) {
        const Range moved{to, known->size, known->code};
        list.erase(known);
        place(moved);
      }
    } else {
      place({address, 1 + random() % 8, step});
      map.add(address, list.back().size, step);
    }

    std::vector<int> expected(110);
    std::vector<int> found(110);
    for (const Range& range : list) std::fill_n(&expected[range.start], range.size, range.code);
    for (std::size_t at = 0; at < found.size(); ++at) {
      if (const Range* range = map.find(at)) found[at] = range->code;
    }
    REQUIRE(found == expected);
  }
}

TEST_CASE("code that would wrap around the address space leaves low addresses alone") {
  CodeMap<int> map;
  map.add(16, 16, 1);
  map.add(~0ULL - 8, 100, 2);
  CHECK(map.find(20)->code == 1);
  CHECK(map.find(~0ULL)->code == 2);
  CHECK(map.find(4) == nullptr);
}

}  // namespace porthole::formats
