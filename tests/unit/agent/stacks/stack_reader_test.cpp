#include "stacks/stack_reader.h"

#include <catch2/catch.hpp>

#include "agent/model_vm.h"

namespace porthole::test {
namespace {

struct Stacks {
  std::vector<std::string> names(StackId stack) {
    std::vector<std::string> outermost_first;
    for (stack = tree->without_line(stack); stack != StackId::Root; stack = (*tree)[stack].parent) {
      outermost_first.push_back(reader.functions()[(*tree)[stack].function].function_name);
    }
    std::ranges::reverse(outermost_first);
    return outermost_first;
  }

  ModelStack vm;
  StackReader reader{&vm};
  StackReader::Lease tree = reader.lease();
};

using Names = std::vector<std::string>;

}  // namespace

TEST_CASE_METHOD(Stacks, "an allocation is charged to a script's line, and time to a built-in") {
  CHECK(names(reader.allocation_site()) == Names{"(program)"});
  vm.push("main", 3);
  vm.push("forEach", 0);
  vm.push("callback", 7);
  vm.push("push", 0);
  CHECK(names(reader.running_site()) == Names{"main", "forEach", "callback", "push"});
  const StackId site = reader.allocation_site();
  CHECK(names(site) == Names{"main", "forEach", "callback"});
  CHECK((*tree)[site].line == 7);
}

TEST_CASE_METHOD(Stacks, "with frame caches, a walk does not grow with depth") {
  for (int i = 0; i < 500; ++i) vm.push("deep");
  reader.allocation_site();
  vm.push("leaf");
  vm.frames_walked = 0;
  CHECK(names(reader.allocation_site()).size() == 501);
  CHECK(vm.frames_walked == 2);
}

TEST_CASE_METHOD(Stacks, "what an earlier tree cached in a frame is not believed") {
  vm.push("main");
  vm.push("work");
  reader.running_site();
  tree.reset();
  tree = reader.lease();
  reader.outside_script(pseudo_function::idle);
  reader.outside_script(pseudo_function::collector);
  CHECK(names(reader.running_site()) == Names{"main", "work"});
}

TEST_CASE_METHOD(Stacks, "a very deep stack keeps both its ends, and a bounded tree") {
  vm.caches = GENERATE(false, true);
  const std::size_t depth =
      GENERATE(as<std::size_t>{}, CallTree::max_depth, CallTree::max_depth + 1, 20'000);
  vm.push("main");
  while (vm.depth() + 1 < depth) vm.push("recurse");
  vm.push("leaf");
  const Names stack = names(reader.running_site());
  CHECK((stack.front() == "main" && stack.back() == "leaf"));
  CHECK(std::ranges::count(stack, "(truncated)") == (depth > CallTree::max_depth ? 1 : 0));
  CHECK(stack.size() <= CallTree::max_depth);
  CHECK(stack.size() > 2 * CallTree::frames_kept_at_each_end);
  CHECK(tree->size() < 2 * CallTree::max_depth);
}

}  // namespace porthole::test
