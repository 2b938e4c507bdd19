#include "cpu/frame_walker.h"

#include <catch2/catch.hpp>
#include <random>
#include <utility>

namespace porthole::test {
namespace {

using Pcs = std::vector<std::uint64_t>;

constexpr std::uint64_t outer = 0x1000;
constexpr std::uint64_t inner = 0x2000;
constexpr std::uint64_t stub = 0x3000;
constexpr std::uint64_t native = 0x9000;
constexpr std::uint64_t body = 0x10;

/// A stack that a test builds as the processor would, and two functions and a stub to run on it.
struct Machine : CodeHost {
  Machine() {
    const NoFrameRange function[] = {
        {0x40, 0x41, 0}, {0, 1, 0}, {1, 4, 8}, {0x20, 0x21, 0}, {0x30, 0x34}};
    const NoFrameRange frameless[] = {{0, 0x100, 0}};
    code.add(outer, 0x100, MachineCode(FunctionId{}, {.no_frame = function}));
    code.add(inner, 0x100, MachineCode(FunctionId{}, {.no_frame = function}));
    code.add(stub, 0x100, MachineCode(FunctionId{}, {.no_frame = frameless}));
  }

  int sampling_signal() override { return 0; }
  void list_code(CodeObserver&) override {}
  void observe(CodeObserver*) override {}

  void push(std::uint64_t value) { *reinterpret_cast<std::uint64_t*>(at.sp -= 8) = value; }
  void call(std::uint64_t target) { push(std::exchange(at.pc, target) + 1); }
  void enter(std::uint64_t function) {
    call(function + body);
    push(at.fp);
    at.fp = at.sp;
  }
  const void* frame() const { return reinterpret_cast<const void*>(at.fp); }

  std::optional<Pcs> walk() {
    if (!walk_frames(at, bounds, code, innermost_crossing(), stack)) return std::nullopt;
    return Pcs(stack.frames().begin(), stack.frames().end());
  }

  MachineCodeMap code;
  std::vector<std::uint64_t> memory = std::vector<std::uint64_t>(1 << 18);
  StackBounds bounds{reinterpret_cast<std::uint64_t>(memory.data()),
                     reinterpret_cast<std::uint64_t>(memory.data() + memory.size())};
  Registers at{.pc = native, .sp = bounds.high, .fp = 0xbad};
  WalkedStack stack;
};

}  // namespace

TEST_CASE_METHOD(Machine, "the caller is found in the prologue, the body and each epilogue") {
  enter(outer);
  call(inner);
  const Registers without_frame = at;
  CHECK(walk() == Pcs{inner, outer + body});
  push(at.fp);
  at.pc = inner + 1;
  CHECK(walk() == Pcs{inner + 1, outer + body});
  at = {inner + 4, at.sp, at.sp};
  CHECK(walk() == Pcs{inner + 4, outer + body});
  for (const std::uint64_t ret : {inner + 0x20, inner + 0x40}) {
    at = {ret, without_frame.sp, without_frame.fp};
    CHECK(walk() == Pcs{ret, outer + body});
  }
  at.pc = inner + 0x31;
  CHECK(walk() == std::nullopt);
}

TEST_CASE_METHOD(Machine, "a frameless stub stands once under its caller, even when it calls") {
  enter(outer);
  call(stub + 2);
  CHECK(walk() == Pcs{stub + 2, outer + body});
  enter(inner);
  CHECK(walk() == Pcs{inner + body, stub + 2, outer + body});
}

TEST_CASE_METHOD(Machine, "a call that is a function's last instruction belongs to it") {
  enter(outer);
  at.pc = outer + 0xff;
  call(stub);
  CHECK(walk() == Pcs{stub, outer + 0xff});
}

TEST_CASE_METHOD(Machine, "a frame may be of any size") {
  enter(outer);
  at.sp -= 2'000'000;
  enter(inner);
  CHECK(walk() == Pcs{inner + body, outer + body});
}

TEST_CASE_METHOD(Machine, "native code has callers only through a crossing") {
  enter(outer);
  enter(native);
  CHECK(walk() == Pcs{native + body});

  const Crossing from_outer(*this, frame());
  at.fp = 0xbad;
  CHECK(walk() == Pcs{native + body, outer + body});

  const Crossing into_inner(*this);
  enter(inner);
  CHECK(walk() == Pcs{inner + body, outer + body});
  enter(native);
  CHECK(walk() == Pcs{native + body});  // And not `outer` without `inner`.

  enter(native);
  const Crossing misplaced(*this, frame());
  CHECK(walk() == std::nullopt);
}

TEST_CASE_METHOD(Machine, "a very deep stack keeps its innermost frames") {
  for (std::size_t i = 0; i < stack.pcs.size(); ++i) enter(outer);
  CHECK((walk() && !stack.is_truncated));
  enter(inner);
  CHECK(walk().value().front() == inner + body);
  CHECK(stack.is_truncated);
}

TEST_CASE_METHOD(Machine, "a frame pointer that leads out of the stack, or down it, is refused") {
  enter(outer);
  enter(inner);
  const std::uint64_t good = at.fp;
  for (const std::uint64_t bad :
       {0UL, ~0UL - 7, good - 8, good + 1, bounds.high - 8, bounds.high}) {
    at.fp = bad;
    CHECK(walk() == std::nullopt);
  }
  at.fp = good;
  *reinterpret_cast<std::uint64_t*>(good) = good;
  CHECK(walk() == std::nullopt);
  at.sp = bounds.low - 4096;
  CHECK(walk() == std::nullopt);
}

TEST_CASE_METHOD(Machine, "a stack of garbage yields only known code, and is never overrun") {
  std::mt19937_64 random(1);
  const auto near_top = [&] { return bounds.high + 64 - 8 * (random() % 72); };
  std::size_t walked = 0;
  for (int round = 0; round < 2000; ++round) {
    for (auto word = memory.end() - 64; word != memory.end(); ++word) {
      const std::uint64_t choices[] = {random(), near_top(), inner + random() % 0x48, stub + 1};
      *word = choices[random() % 4];
    }
    at = {inner + random() % 0x48, near_top(), near_top()};
    const Pcs pcs = walk().value_or(Pcs());
    walked += pcs.size();
    REQUIRE(std::ranges::all_of(pcs, [&](auto pc) { return code.find(pc) != nullptr; }));
  }
  CHECK(walked > 100);
}

}  // namespace porthole::test
