// A collection that the system refuses memory leaves the program able to go on.
#include <catch2/catch.hpp>
#include <cstdlib>

#include "builtins/builder.h"
#include "interpreter/scripts.h"
#include "runtime/scope_exit.h"

using namespace demovm;

namespace {

// While it is positive, it counts allocations down to the one that is refused.
thread_local int until_refusal = 0;

struct OpenCollections final : CollectionListener {
  void on_collection_begin(Collection) override { ++count; }
  void on_relocation(const Relocation&, std::span<const void* const>) override {}
  void on_collection_end(Collection) override { --count; }

  int count = 0;
};

// Gives whether the collection asked for that many allocations.
Value collect_refusing(Vm& vm, const CallArgs& args) {
  const ScopeExit stop([] { until_refusal = 0; });
  until_refusal = args[0]->as_int32();
  try {
    vm.heap.collect(Collection::Full);
    return Value::boolean(false);
  } catch (const std::bad_alloc&) {
    return Value::boolean(true);
  }
}

}  // namespace

void* operator new(size_t size) {
  const bool is_refused = until_refusal == 1;
  if (until_refusal > 0) --until_refusal;
  void* const memory = is_refused ? nullptr : std::malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(size_t size, const std::nothrow_t&) noexcept { return std::malloc(size); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }

TEST_CASE("a collection may be refused any one of its allocations") {
  int refusals = 0;
  for (bool was_refused = true; was_refused; refusals += was_refused) {
    CAPTURE(refusals);
    OpenCollections open;
    Vm vm;
    vm.heap.set_collection_listener(&open);
    Builder(vm, vm.global)
        .impure("collect", 1, collect_refusing)
        .value("nth", Value::int32(refusals + 1));
    const auto outcome = run_script(vm,
                                    uR"(
      const key = {}, weak = new WeakMap([[key, [1]], [{}, [2]]]), named = {}, buffers = [];
      for (let i = 0; i < 40; i++) {
        named['kept' + i] = ({['dropped' + i]: new ArrayBuffer(8)}, i);
        buffers.push(Uint8Array.of(i));
      }
      const wasRefused = collect(nth);
      collect(0);
      const isIntact = weak.get(key)[0] === 1 && buffers.every((b, i) => b[0] === named['kept' + i]);
      isIntact ? wasRefused : 'damaged')",
                                    {});
    REQUIRE(outcome->is_boolean());
    REQUIRE(open.count == 0);
    was_refused = outcome->is_true();
  }
  CHECK(refusals > 5);
}
