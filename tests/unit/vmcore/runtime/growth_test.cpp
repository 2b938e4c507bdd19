// Everyday programs take work and memory in proportion to their job.
#include <catch2/catch.hpp>

#include "interpreter/scripts.h"
#include "runtime/vm.h"

using namespace demovm;

namespace {

struct AllocatedBytes final : AllocationListener {
  size_t on_allocation(const void*, size_t size) override {
    total += size;
    return 0;
  }

  size_t total = 0;
};

Local<Value> repeat(Vm& vm, const std::string& step, int times) {
  const std::string loop = "for (var i = 0; i < " + std::to_string(times) + "; i++) {" + step + "}";
  return run_script(vm, decode_utf8("var a = [], o = {}, s = '', m = new Map;" + loop), {});
}

}  // namespace

TEST_CASE("ten times the steps allocate about ten times the bytes") {
  const std::string step = GENERATE("s += i", "s = `${s}${i}`", "s = s.concat(i)",
                                    "s = ''.concat(i, s)", "s = String(s) + i", "a.unshift(i)",
                                    "a.unshift(i); a.push(i)", "a.push(i, i); a.shift()",
                                    "a.unshift(i, i); a.pop()", "a[i * 20] = i", "o[i * 1000] = i");
  CAPTURE(step);
  const auto allocated = [&](int times) {
    AllocatedBytes bytes;
    Vm vm;
    vm.heap.set_allocation_listener(&bytes);
    repeat(vm, step, times);
    return bytes.total;
  };
  CHECK(allocated(20'000) < 25 * allocated(2000));
}

TEST_CASE("a container that stays small holds little memory, however much passes through it") {
  const std::string step =
      GENERATE("a.push(i); if (i > 99) a.shift()", "a.unshift(i); if (i > 99) a.pop()",
               "o[i] = i; delete o[i - 99]", "a[i] = i; delete a[i - 99]",
               "o['k' + i] = i; delete o['k' + (i - 99)]", "m.set(i, i).delete(i - 99)");
  CAPTURE(step);
  Vm vm;
  vm.heap.collect(Collection::Full);
  const size_t before = vm.heap.usage().used;
  repeat(vm, step, 20'000);
  vm.heap.collect(Collection::Full);
  CHECK(vm.heap.usage().used < before + 50'000);
}

TEST_CASE("a window that starts as holes stays dense") {
  Vm vm;
  const auto window = run_script(vm, u"var a = Array(5000); a.push(1); a.shift(); a", {});
  CHECK(window->as<Array>()->capacity >= 5000);
}

TEST_CASE("changing the front of a long array seldom moves the rest") {
  const std::u16string step =
      GENERATE(u"a.shift()", u"a.splice(0, 2)", u"a.unshift(0)", u"a.splice(0, 1, 0, 0)");
  Vm vm;
  const auto array = run_script(vm, u"var a = Array(1000).fill(0); a", {}).as<Array>();
  const auto change = compile_script(vm, step, {});
  int moves = 0;
  for (int i = 0; i < 450; ++i) {
    const Value* const end = array->data() + array->length;
    call(vm, change, vm.global);
    moves += array->data() + array->length != end;
  }
  CHECK(moves <= 3);
}
