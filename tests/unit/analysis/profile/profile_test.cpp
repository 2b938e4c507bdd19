#include <catch2/catch.hpp>

#include "analysis/profile/exports.h"
#include "analysis/profile/hot_functions.h"

namespace porthole::analysis {
namespace {

// (root) -> main -> walk -> walk
//                -> a;b  -> walk
StackProfile example() {
  return to_stack_profile(formats::CpuProfile{
      .frames = {{"(root)"}, {"main", "app.js", 1, 0}, {"walk", "app.js", 1, 9}, {"a;b\n"}},
      .nodes = {{0, 0}, {1, 0}, {2, 1}, {2, 2, {{11, 1}, {12, 1}}}, {3, 1}, {2, 4}},
      .samples = {{2, 100}, {3, 110}, {5, 170}, {3, 131}},
      .start_us = 90,
      .end_us = 200});
}

TEST_CASE("a sample lasts until the next, in order of time, and recursion counts once") {
  const std::vector<HotFunction> functions = find_hot_functions(example());
  REQUIRE(functions.size() == 3);
  CHECK(functions[0].frame == 2);
  CHECK(functions[0].self == 100);
  CHECK(functions[0].total == 100);
  REQUIRE(functions[0].callers.size() == 3);
  CHECK(functions[0].callers[0].self == 60);
  CHECK(functions[0].callers[1].frame == 3);
  CHECK(functions[1].self == 0);
  CHECK(functions[1].total == 100);
}

TEST_CASE("folded stacks keep their separators to themselves") {
  std::string text;
  write_folded(example(), [&](std::string_view bytes) { text += bytes; });
  CHECK(text ==
        "main (app.js:1);walk (app.js:10) 10\n"
        "main (app.js:1);walk (app.js:10);walk (app.js:10) 60\n"
        "main (app.js:1);a:b ;walk (app.js:10) 30\n");
}

}  // namespace
}  // namespace porthole::analysis
