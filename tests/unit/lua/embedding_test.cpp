// A program that embeds Lua goes on, and finds its process as it left it.
#include <porthole/lua.h>

#include <atomic>
#include <catch2/catch.hpp>
#include <csignal>
#include <cstdlib>
#include <future>
#include <lua.hpp>
#include <memory>
#include <random>
#include <span>

#include "forking.h"

namespace {

using State = std::unique_ptr<lua_State, decltype(&lua_close)>;

constexpr const char* start_all = R"(
  porthole = require "porthole"
  porthole.start_cpu_profile { interval = 100 } porthole.start_heap_profile() porthole.start_timeline())";
constexpr const char* work = R"(
  local each = coroutine.wrap(function() while true do coroutine.yield({ load "return 1" }) end end)
  for i = 1, rounds or 2000 do kept = { each(), tostring(i) } end)";
constexpr const char* stop_all = R"(
  porthole.stop_cpu_profile "/dev/null" porthole.stop_heap_profile "/dev/null"
  porthole.stop_timeline "/dev/null" porthole.snapshot "/dev/null")";

/// The error, if there is one.
std::string run(const State& state, const char* source) {
  return luaL_dostring(state.get(), source) ? lua_tostring(state.get(), -1) : "";
}

State recording_state() {
  State state(luaL_newstate(), lua_close);
  luaL_openlibs(state.get());
  if (porthole_lua_attach(state.get(), nullptr) != 0 || !run(state, start_all).empty()) {
    throw std::runtime_error(lua_tostring(state.get(), -1));
  }
  return state;
}

using Handler = void (*)(int);

Handler current_handler() {
  struct sigaction action{};
  sigaction(SIGURG, nullptr, &action);
  return action.sa_handler;
}

std::atomic<int> signals_heard = 0;
void count_signal(int) { ++signals_heard; }

TEST_CASE("states record side by side, and close in any order") {
  std::array states{recording_state(), recording_state()};
  auto on_another_thread = std::async(std::launch::async, [] {
    const State state = recording_state();
    const std::string error = run(state, work);
    return error + run(state, stop_all);
  });
  for (const State& state : states) CHECK(run(state, work).empty());
  const int first = GENERATE(0, 1);
  states.at(first).reset();
  CHECK(run(states.at(1 - first), work).empty());
  CHECK(run(states.at(1 - first), stop_all).empty());
  CHECK(on_another_thread.get().empty());
}

TEST_CASE("states that borrow the allocator run on other threads, and may outlive its owner") {
  State owner = recording_state();
  void* data = nullptr;
  const lua_Alloc allocate = lua_getallocf(owner.get(), &data);
  const auto borrower = [=] {
    State state(lua_newstate(allocate, data), lua_close);
    luaL_openlibs(state.get());
    return state;
  };
  const std::array others{borrower(), std::async(std::launch::async, borrower).get()};
  CHECK(run(others[0], work).empty());
  auto elsewhere = std::async(std::launch::async, [&] {
    return run(others[0], "rounds = 20000") + run(others[0], work) + run(others[1], work);
  });
  CHECK(run(owner, "rounds = 20000").empty());
  CHECK(run(owner, work).empty());
  CHECK(elsewhere.get().empty());
  CHECK(run(owner, stop_all).empty());
  owner.reset();
  for (const State& state : others) CHECK(run(state, work).empty());
}

TEST_CASE("the host's signal handler is called meanwhile, and is back after the last state") {
  const Handler original = std::signal(SIGURG, count_signal);
  for (int round = 0; round < 2; ++round) {
    std::array states{recording_state(), recording_state()};
    states[0].reset();
    CHECK(current_handler() != count_signal);
    const int before = signals_heard;
    std::raise(SIGURG);
    CHECK(signals_heard > before);
    states[1].reset();
    CHECK(current_handler() == count_signal);
  }
  std::signal(SIGURG, original);
}

TEST_CASE("a handler that the host sets later stays") {
  State state = recording_state();
  struct sigaction later{};
  later.sa_handler = count_signal;
  struct sigaction ours{};
  sigaction(SIGURG, &later, &ours);
  state.reset();
  CHECK(current_handler() == count_signal);
  sigaction(SIGURG, &ours, nullptr);
  recording_state();
}

TEST_CASE("a forked child goes on, and closes the state") {
  State state = recording_state();
  const char* slow_down =
      "porthole.stop_cpu_profile '/dev/null' porthole.start_cpu_profile { interval = 1e9 }";
  REQUIRE(run(state, slow_down).empty());
  const pid_t child = porthole::test::fork_when_quiet();
  std::string error = run(state, work);
  if (child == 0) {
    error += run(state, "porthole.snapshot '/dev/null'");
    state.reset();
    _exit(error.empty() ? 0 : 1);
  }
  CHECK(porthole::test::succeeds(child));
  CHECK((error + run(state, stop_all)).empty());
}

TEST_CASE("a block keeps its contents through any changes of size") {
  const State state = recording_state();
  void* data = nullptr;
  const lua_Alloc allocate = lua_getallocf(state.get(), &data);
  std::vector<std::span<unsigned char>> blocks(20'000);
  std::mt19937 random(Catch::rngSeed());
  std::size_t damaged = 0;
  const auto resize = [&](std::size_t index, std::size_t size) {
    std::span<unsigned char>& block = blocks[index];
    const std::size_t kept = std::min(size, block.size());
    block = {static_cast<unsigned char*>(allocate(data, block.data(), block.size(), size)), size};
    const auto pattern = static_cast<unsigned char>(index);
    damaged += kept - std::count(block.data(), block.data() + kept, pattern);
    std::fill(block.begin(), block.end(), pattern);
  };
  // A round frees more than the module keeps, as a collection does.
  for (int round = 0; round < 12; ++round) {
    for (std::size_t i = 0; i < 2 * blocks.size(); ++i) resize(i % blocks.size(), random() % 300);
    for (std::size_t i = 0; i < blocks.size(); ++i) resize(i, 0);
  }
  CHECK(damaged == 0);
}

struct Allowance {
  static void* allocate(void* data, void* block, std::size_t old_size, std::size_t size) {
    auto& allowance = *static_cast<Allowance*>(data);
    if (size == 0) {
      std::free(block);
      return nullptr;
    }
    const bool grows = block == nullptr || size > old_size;
    return grows && --allowance.blocks < 0 ? nullptr : std::realloc(block, size);
  }

  int blocks = 1'000'000;
};

TEST_CASE("wherever Lua's memory runs out, that is an error and the state can go on") {
  bool ran_out = true;
  for (int blocks = 0; ran_out; ++blocks) {
    Allowance allowance;
    const State state(lua_newstate(Allowance::allocate, &allowance), lua_close);
    luaL_openlibs(state.get());
    run(state, "rounds = 1");
    allowance.blocks = blocks;
    ran_out = porthole_lua_attach(state.get(), nullptr) != 0 || !run(state, start_all).empty() ||
              !run(state, work).empty() || !run(state, stop_all).empty();
    if (ran_out) REQUIRE(std::string(lua_tostring(state.get(), -1)) == "not enough memory");
    allowance = {};
    REQUIRE(porthole_lua_attach(state.get(), nullptr) == 0);
    REQUIRE(run(state, "require 'porthole'.snapshot '/dev/null'").empty());
  }
}

}  // namespace
