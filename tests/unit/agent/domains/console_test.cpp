// Console messages: their replay, and the bounds on what they hold.
#include "agent/fake_vm.h"
#include "agent/test_client.h"

namespace porthole::test {
namespace {

void print(FakeVm& vm, Value value) { vm.agent->console({.arguments = {std::move(value)}}); }

TEST_CASE("a late client is shown the latest messages") {
  FakeVm vm({.console_messages = 2, .console_bytes = 1000});
  for (const char* text : {"one", "two", "three"}) print(vm, Value::of_string(text));
  print(vm, Value::of_string(std::string(2000, 'x')));
  TestClient client(*vm.agent);
  client.call("Runtime.enable");
  client.call("Runtime.enable");
  REQUIRE(client.events.size() == 3);
  CHECK(at(client.events[1], "params.args.0.value") == "two");
  CHECK(at(client.events[2], "params.args.0.value") == "three");
}

TEST_CASE("an uncaught error is an exception, not a call") {
  FakeVm vm;
  TestClient client(*vm.agent);
  client.call("Runtime.enable");
  vm.agent->console({ConsoleType::Uncaught, {Value::of_string("boom")}});
  client.read();
  CHECK(at(client.events.back(), "method") == "Runtime.exceptionThrown");
  CHECK(at(client.events.back(), "params.exceptionDetails.exception.value") == "boom");
}

TEST_CASE("a program that logs without end keeps only its latest objects alive") {
  FakeVm vm({.console_messages = 2, .logged_objects = 5});
  TestClient client(*vm.agent);
  client.call("Runtime.enable");
  for (int i = 0; i < 50; ++i) print(vm, vm.value_of(vm.define("o")));
  CHECK(vm.handles == 5);
  client.call("Runtime.discardConsoleEntries");
  CHECK(vm.handles == 0);
}

TEST_CASE("a client that falls behind is told what it missed, and stays") {
  FakeVm vm({.backlog_bytes = 2000, .unsent_bytes = 8000});
  TestClient client(*vm.agent);
  client.call("Runtime.enable");
  client.events.clear();
  for (int i = 0; i < 1000; ++i) print(vm, Value::of_number(i));
  client.read();
  const std::size_t shown = client.events.size();
  serve_until(*vm.agent, [&] {
    client.read();
    return client.events.size() > shown;
  });
  CHECK_THAT(client.events.back(),
             Contains(std::to_string(1000 - shown) + " messages were skipped"));
  CHECK_FALSE(client.connection->end_reason());
}

}  // namespace
}  // namespace porthole::test
