#include "formats/tick_log.h"

#include <catch2/catch.hpp>

#include "formats/tick_log_reader.h"

namespace porthole::formats::tick_log {
namespace {

/// Gives a few bytes at a time, as a pipe may, and can end as a cut-off gzip file does.
struct Trickle final : ByteSource {
  Trickle(std::string_view text, std::size_t step) : source(text), step(step) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = source.read(buffer.first(std::min(step, buffer.size())));
    if (size == 0 && ends_badly) throw FormatError("the data is cut off");
    return size;
  }

  MemorySource source;
  std::size_t step;
  bool ends_badly = false;
};

/// What was read, as the writer spells it, with each problem in its place.
std::string reread(ByteSource& source) {
  std::string out;
  Reader reader(source, [&out](std::uint64_t line, std::string_view what) {
    out += "line " + std::to_string(line) + ": " + std::string(what) + '\n';
  });
  while (const auto row = reader.next()) append(out, *row);
  return out;
}

std::string reread(std::string_view text) {
  MemorySource source(text);
  return reread(source);
}

constexpr std::string_view every_row = R"(v8-version,11,3,244,0,0
shared-library,/lib/a\x2cb.so,0x1000,0x2000,0
code-creation,JS,0,5,0x3000,64,f /a.js:1:2,0x9000,*
code-creation,Stub,0,6,0x4000,8,back\\slash\x0a日本
code-move,0x3000,0x5000
sfi-move,0x9000,0x9100
tick,0x5001,7,0,0x4001,1,0x4002,0x1003
tick-dropped,8
producers-begin,9
producer,4096,0x5000,0x4000
producers-end
code-delete,0x5000
)";
constexpr std::string_view tick = "tick,0x1,1,0,0x0,0\n";

}  // namespace

TEST_CASE("each kind of row is read as it was written, however the bytes arrive") {
  Trickle source(every_row, GENERATE(1, 7, 4096));
  CHECK(reread(source) == every_row);
}

TEST_CASE("CRLF, blank lines, indentation and rows of other kinds change nothing") {
  const std::string line_end =
      GENERATE("\r\n", " \n", "\n\n \t\n", "\n  ", "\nprofiler,begin,1000\n");
  std::string messy;
  for (const char c : every_row) messy += c == '\n' ? line_end : std::string(1, c);
  CHECK(reread(messy) == every_row);
  CHECK(reread(every_row.substr(0, every_row.size() - 1)) == every_row);
}

TEST_CASE("V8's own spellings are understood") {
  CHECK(reread("tick,0x100,1,0,0x0,0,+0x10,-8,0x500,+1,overflow\n") ==
        "tick,0x100,1,0,0x0,0,0x110,0x108,0x500,0x109\n");
  CHECK(reread("tick,0x100,1,1,0x200,6,0x300\n") == "tick,0x200,1,0,0x0,6,0x300\n");
  CHECK(reread("code-creation,JS,13,1,0x1,2,a,b /\\xe9\\u65e5\\ud83d\\ude00.js:1:1,0x9,o*'\n") ==
        "code-creation,JS,0,1,0x1,2,a\\x2cb /é日😀.js:1:1,0x9,*\n");
  CHECK(reread("code-creation,RegExp,-1,1,0x1,2,\\d\\x4 \n") ==
        "code-creation,RegExp,0,1,0x1,2,\\\\d\\\\x4 \n");
}

TEST_CASE("a wrong row is reported with its line, and the rest is read") {
  const auto [row, problem] = GENERATE(table<std::string, std::string>({
      {"tick,0xZZ,1,0,0x0,0", "the address '0xZZ' is not a number"},
      {"tick,0x1,1,0", "the top of stack is missing"},
      {"tick,0x1,1,0,0x0,0,", "the caller '' is not a number"},
      {"tick,0x1,1,0,0x0,256", "the VM state is out of range"},
      {"tick,0x1,9999999999999999999,0,0x0,0", "the time is out of range"},
      {"code-creation,JS,0,1,0x1,2,f,0x9,?", "the tier is not one of ~ ^ + *"},
      {"code-move,0x1", "the new address is missing"},
      {"shared-library,a,0x2,0x1,0", "the library ends before it starts"},
      {"tick," + std::string(3 * Reader::max_row_bytes, '1'), "it is longer than 1 MiB"},
  }));
  const std::string good(tick);
  CHECK(reread(good + "\n" + row + "\n" + good) == good + "line 3: " + problem + "\n" + good);
}

TEST_CASE("a script's source may be of any length") {
  const std::string good(tick);
  const std::size_t length = Reader::max_row_bytes + GENERATE(-15, -14, -13, 2'000'000);
  CHECK(reread(good + "script-source," + std::string(length, 'x') + "\n" + good + "tick\n") ==
        good + good + "line 4: the address is missing\n");
}

TEST_CASE("a log that was cut off keeps its earlier rows") {
  const std::string good(tick);
  CHECK(reread(good + "tick,0x1,2") == good + "line 2: it is cut off\n");
  Trickle source(good, 5);
  source.ends_badly = true;
  CHECK(reread(source) == good + "line 2: the data is cut off\n");
}

TEST_CASE("a file that is no log is refused") {
  const std::string text = GENERATE(as<std::string>(), "", "\n\n", "a,b\n1,2\n", "tick,tock\n",
                                    std::string(3 * Reader::max_row_bytes, '{'));
  CHECK_THROWS_WITH(reread(text), Catch::Contains("not a tick log"));
  CHECK_THROWS_WITH(reread("v8-version,1,2,3,4,0\rtick,0x1,1,0,0x0,0\r"), Catch::Contains("CR"));
}

TEST_CASE("a function's name and place survive being joined") {
  const CallFrame function = GENERATE(values<CallFrame>({
      {"f", "/a.js", 0, 0, 0},
      {"", "/my files/a b.js", 0, 9, 4},
      {"get size", "/my files/a.js", 0, 1, 1},
      {"GET /users", "/app.js", 0, 1, 1},
      {"get size", "node:internal/util", 0, 1, 1},
      {"f", "http://localhost:80/a.js", 0, 1, 1},
      {"f", "main.lua", 0, 6, -1},
      {"f", "", 0, 1, 1},
      {"get size"},
  }));
  CHECK(split_name(join_name(function)) == function);
}

}  // namespace porthole::formats::tick_log
