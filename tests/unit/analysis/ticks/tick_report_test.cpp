#include "analysis/ticks/tick_report.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <catch2/catch.hpp>

namespace porthole::analysis {

/// Not inlined, so that the executable has a symbol for it.
__attribute__((noinline)) int find_me(int n) { return n + 1; }

namespace {

using Lines = std::vector<std::string>;

TickReport process(const std::string& text, const TickReportOptions& options = {}) {
  formats::MemorySource source(text);
  tick_log::Reader log(source, [](std::uint64_t line, std::string_view what) {
    FAIL("line " << line << ": " << what);
  });
  return process_ticks(log, options);
}

std::string label(const CodeName& name) {
  return fmt::format("{}{}{}", tick_log::tier_marks.at(static_cast<std::size_t>(name.tier)),
                     name.frame.function_name, std::string(name.ordinal - 1, '\''));
}

/// "name self/total", in order of first appearance.
Lines flat(const TickReport& report) {
  Lines lines;
  for (const auto& [name, self, total] : report.functions) {
    if (total > 0) lines.push_back(fmt::format("{} {}/{}", label(name), self, total));
  }
  return lines;
}

Lines outline(const TickReport& report, const PathTree& tree) {
  Lines lines;
  for (const auto& [depth, step, weight] : tree.outline(0)) {
    lines.push_back(
        fmt::format("{:{}}{} {}", "", depth, label(report.functions[step].name), weight));
  }
  return lines;
}

const std::string code = R"(
code-creation,JS,0,0,0x100,16,main /a.js:1:1,0x1000,~
code-creation,JS,0,0,0x200,16,work /a.js:5:1,0x2000,~
code-creation,JS,0,0,0x300,16,work /a.js:5:1,0x2000,*
)";

}  // namespace

TEST_CASE("ticks are summed by tier, and recursion counts once") {
  const TickReport report = process(code + R"(
tick,0x201,1,0,0x0,0,0x101
tick,0x301,2,0,0x0,0,0x301,0x301,0x999,0x101
tick,0x301,3,0,0x0,1,0x301,0x101
tick,0x301,4,0,0x0,0,0x101
tick,0x999,5,0,0x0,0,0x301,0x101
)",
                                    {.depth = 2});
  CHECK(flat(report) == Lines{"(unaccounted) 1/1", "~work 1/1", "~main 0/5", "*work 3/4"});
  CHECK(outline(report, report.bottom_up) == Lines{"*work 3", " *work 2", " ~main 1",
                                                   "(unaccounted) 1", " *work 1", "~work 1",
                                                   " ~main 1"});
  CHECK(report.ticks_by_state.at(tick_log::State::Gc) == 1);
  CHECK(report.ticks_by_kind == std::array<std::uint64_t, code_kind_count>{4, 0, 0, 0, 1});
}

TEST_CASE("a tick belongs to the code that was at its address at the time") {
  CHECK(flat(process(code + R"(
tick,0x201,1,0,0x0,0
code-move,0x100,0x208
tick,0x201,2,0,0x0,0
tick,0x209,3,0,0x0,0
code-delete,0x208
tick,0x209,4,0,0x0,0
)")) == Lines{"(unaccounted) 2/2", "~work 1/1", "~main 1/1"});
}

TEST_CASE("different code of one name is told apart, and a function that moved is not") {
  CHECK(flat(process(code + R"(
sfi-move,0x2000,0x3000
code-creation,JS,0,0,0x400,16,work /a.js:5:1,0x3000,*
code-creation,JS,0,0,0x500,16,work /a.js:5:1,0x2000,*
code-creation,JS,0,0,0x600,16,heir /a.js:9:1,0x1000,~
code-creation,RegExp,0,0,0x700,16,a+
code-creation,RegExp,0,0,0x800,16,a+
tick,0x301,1,0,0x0,0
tick,0x401,1,0,0x0,0
tick,0x501,1,0,0x0,0,0x601,0x101
tick,0x801,1,0,0x0,0,0x701
)")) == Lines{"*work 2/2", "*work' 1/1", "~heir 0/1", "~main 0/1", "RegExp: a+ 1/1",
              "RegExp: a+' 0/1"});
}

TEST_CASE("V8's hints about frameless code are followed as its own processor does") {
  const TickReport report = process(code + R"(
code-creation,BytecodeHandler,0,0,0x400,16,Add
code-creation,Builtin,0,0,0x500,16,Call
tick,0x401,1,0,0x0,0,0x201
tick,0x501,2,0,0x301,0,0x101
tick,0x501,3,0,0x502,0
)");
  CHECK(outline(report, report.bottom_up) ==
        Lines{"Builtin: Call 2", " *work 1", "  ~main 1", "~work 1"});
}

TEST_CASE("native ticks are named from symbols, and the rest go to the library") {
  Dl_info executable{};
  REQUIRE(dladdr(reinterpret_cast<void*>(find_me), &executable) != 0);
  const auto start = reinterpret_cast<std::uint64_t>(executable.dli_fbase);
  const auto pc = reinterpret_cast<std::uint64_t>(find_me) + 1;
  const TickReport report = process(fmt::format(R"(
shared-library,/proc/self/exe,{0},{1},0
shared-library,/proc/self/exe,{0},{2},0
shared-library,/no/such.so,0x100,0x200,0
code-creation,Builtin,0,0,0x180,16,Call
tick,{3},1,0,0x0,0
tick,{2},2,0,0x0,0
tick,{1},3,0,0x0,0
tick,0x101,4,0,0x0,0
tick,0x181,5,0,0x0,0
)",
                                                start, pc + 1, start + 8, pc));
  CHECK(flat(report) == Lines{"(unaccounted) 1/1", "porthole::analysis::find_me(int) 1/1",
                              "/proc/self/exe 1/1", "/no/such.so 1/1", "Builtin: Call 1/1"});
  CHECK(report.ticks_by_kind == std::array<std::uint64_t, code_kind_count>{0, 2, 2, 0, 1});
}

TEST_CASE("a time range and a state select ticks") {
  const std::string log = code + R"(
tick,0x101,10,0,0x0,0
tick-dropped,15
tick,0x201,20,0,0x0,0
tick-dropped,25
tick,0x301,30,0,0x0,1
tick,0x101,40,0,0x0,1
)";
  const TickReport range = process(log, {.from_us = 20, .to_us = 30});
  CHECK(flat(range) == Lines{"~work 1/1", "*work 1/1"});
  CHECK(std::tuple(range.excluded, range.dropped, range.first_us, range.last_us) ==
        std::tuple(2, 1, 20, 30));
  CHECK(flat(process(log, {.to_us = 30, .state = tick_log::State::Gc})) == Lines{"*work 1/1"});
}

TEST_CASE("the last whole census of producers is reported") {
  const TickReport report = process(code + R"(
producers-begin,1
producer,1,0x100
producers-end
producers-begin,2
producer,30,0x200,0x100
producer,12,0x200
producers-end
producers-begin,3
producer,5,0x100
)");
  REQUIRE(report.producers);
  CHECK(outline(report, report.producers->bottom_up) == Lines{"~work 42", " ~main 30"});
}

TEST_CASE("in a profile, tiers are one function and time does not go back") {
  const auto profile = *process(code + R"(
tick,0x201,10,0,0x0,0,0x101
tick,0x301,30,0,0x0,0,0x101
tick,0x301,20,0,0x0,1,0x101
)",
                                {.profile = true})
                            .profile;
  const auto frame_of = [&](std::size_t sample) {
    return profile.frames[profile.nodes[profile.samples.at(sample).node].frame];
  };
  CHECK(profile.samples[0].node == profile.samples[1].node);
  CHECK(frame_of(0) == formats::CallFrame{"work", "/a.js", 1, 4, 0});
  CHECK(frame_of(2).function_name == "(garbage collector)");
  CHECK(std::tuple(profile.start_us, profile.samples[2].time_us, profile.end_us) ==
        std::tuple(10, 30, 30));
}

}  // namespace porthole::analysis
