// The command's small parts: text, units, addresses and the plan of rounds.
#include <catch2/catch.hpp>

#include "cli/io/table.h"
#include "cli/io/text.h"
#include "cli/io/units.h"
#include "cli/target/address.h"
#include "cli/target/message.h"
#include "cli/target/round_plan.h"

namespace porthole::cli {
namespace {

using namespace std::chrono_literals;
using Rounds = std::vector<std::uint64_t>;

/// The stretches that a leak of this cost per round is put through.
Rounds stretches(RoundPlan plan, double seconds, double bytes) {
  Rounds rounds{plan.rounds()};
  for (; !plan.is_last(); rounds.push_back(plan.rounds())) {
    plan.advance({1s * seconds * plan.rounds(), 0, rounds.size() > 1 ? bytes * plan.rounds() : 0});
  }
  return rounds;
}

TEST_CASE("nothing that a terminal obeys is printable") {
  CHECK(printable("\x1b[2J\r\n\x7f") == R"(\u001b[2J\u000d\n\u007f)");
  CHECK(printable("\xc2\x9b \x9b \xe2\x80\xae \xed\xa0\x80") == R"(\u009b \x9b \u202e \ud800)");
  CHECK(printable("caf\u00e9 \U0001F600") == "caf\u00e9 \U0001F600");
}

TEST_CASE("columns line up by their width on the screen") {
  Table table({{"Name", Align::Left}, {"N"}});
  table.add({"\u65e5\u672c\u8a9e", "10"});
  table.add({"\u00e9", "2"});
  CHECK(table.render() == "Name     N\n\u65e5\u672c\u8a9e  10\n\u00e9        2\n");
}

TEST_CASE("quantities round into the next unit") {
  CHECK(format_bytes(999) == "999 B");
  CHECK(format_bytes(999'999) == "1.0 MB");
  CHECK(format_bytes(-1500) == "-1.5 kB");
  CHECK(format_count(1'234'567) == "1,234,567");
  CHECK(format_microseconds(999'999) == "1.00 s");
}

TEST_CASE("durations") {
  CHECK(parse_duration("250ms") == 250ms);
  CHECK(parse_duration("1.5") == 1500ms);
  CHECK(parse_duration("2m") == 120s);
  CHECK_FALSE(parse_duration(GENERATE("", "s", "0", "-1s", "10x", "nan", "inf", "1e300h")));
}

TEST_CASE("targets") {
  const auto parts = [](std::string_view text) {
    const auto [host, port, socket_path, url_path] = parse_address(text);
    return host + '|' + port + '|' + socket_path + '|' + url_path;
  };
  CHECK(parts("9229") == "127.0.0.1|9229||");
  CHECK(parts("[::1]:80") == "::1|80||");
  CHECK(parts("ws://localhost:1/a-b") == "localhost|1||/a-b");
  CHECK(parts("http://localhost:1/json") == "localhost|1||");
  CHECK(parts("unix:/run/a:b") == "||/run/a:b|");
  CHECK(parts("ws+unix:///run/a:/id") == "||/run/a|/id");
  CHECK_THROWS_WITH(parts(GENERATE("", "app.js", "host:", "host:70000", "unix:", "wss://a:1")),
                    Catch::Contains("is not a target"));
}

TEST_CASE("a message is read whatever the order of its members") {
  const Message reply = Message::parse(R"({"result":{"a":"}","profile":{"id":[1]}},"id":7})");
  CHECK(reply.id == 7);
  CHECK(reply.result == R"({"a":"}","profile":{"id":[1]}})");
  CHECK(reply.profile == R"({"id":[1]})");
  CHECK(Message::parse(R"({"error":{"code":-1,"message":"no"},"id":1})").error == "no");

  const Message event =
      Message::parse(R"({"params":{"id":1,"chunk":"\"\\\n\u00e9"},"method":"m"})");
  CHECK_FALSE(event.id);
  CHECK(event.event == "m");
  CHECK(event.chunk == "\"\\\n\u00e9");
  CHECK_THROWS_WITH(Message::parse(GENERATE("", "[]", R"({"id":"x"})", R"({"params":{)")),
                    Catch::Contains("cannot read the target's message"));
}

TEST_CASE("stretches grow until they cost too much") {
  CHECK(stretches(RoundPlan(0), 1e-5, 100) == Rounds{1, 4, 16, 64, 256, 1024, 4096, 3235, 4096});
  CHECK(stretches(RoundPlan(0), 1e-5, 8e6) == Rounds{1, 4, 8, 6, 8});
  CHECK(stretches(RoundPlan(0), 10, 100) == Rounds{1, 1, 1, 1, 1});
  CHECK(stretches(RoundPlan(50), 10, 100) == Rounds{10, 10, 10, 10, 10});
}

}  // namespace
}  // namespace porthole::cli
