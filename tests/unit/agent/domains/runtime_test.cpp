// The Runtime domain: what the agent builds from a host's values.
#include <cmath>

#include "agent/fake_vm.h"
#include "agent/test_client.h"

namespace porthole::test {
namespace {

const char* const by_value = R"(,"returnByValue":true)";
const char* const preview = R"(,"generatePreview":true)";

struct RuntimeTest {
  FakeVm vm;
  TestClient client{*vm.agent};
};

TEST_CASE("a host that gives only `evaluate` has a working Console") {
  struct Echo final : Evaluator {
    Completion evaluate(std::string_view source, const RunOptions&) override {
      ++runs;
      return {.value = {.type = ValueType::Object, .text = std::string(source)}};
    }
    int runs = 0;
  } echo;
  Agent agent({.evaluator = &echo});
  TestClient client(agent);

  client.call("Runtime.enable");
  CHECK(at(client.events.at(0), "method") == "Runtime.executionContextCreated");
  CHECK(client.call("Runtime.compileScript",
                    R"("expression":"x","sourceURL":"","persistScript":false)") == "{}");
  CHECK(client.evaluate("x", preview) == R"({"type":"object","description":"x"})");

  SECTION("and half-typed input never reaches it") {
    CHECK(at(client.evaluate("x", R"(,"throwOnSideEffect":true)"), "className") == "EvalError");
    client.call("Runtime.callFunctionOn",
                R"("functionDeclaration":"f","executionContextId":1,"throwOnSideEffect":true)");
    CHECK(echo.runs == 1);
  }
  SECTION("and what it lacks is named") {
    CHECK_THAT(client.error("Runtime.getHeapUsage"), Contains("heap"));
    CHECK_THAT(client.error("Debugger.enable"), Contains("scripts"));
    CHECK_THAT(client.error("Runtime.terminateExecution"), Contains("cannot terminate"));
  }
}

TEST_CASE_METHOD(RuntimeTest, "primitives take the protocol's forms") {
  const auto form = [&](const Value& value) {
    vm.define_value("x", value);
    return client.evaluate("x");
  };
  CHECK(form({}) == R"({"type":"undefined"})");
  CHECK(form(Value::null()) == R"({"type":"object","subtype":"null","value":null})");
  CHECK(form(Value::of_boolean(true)) == R"({"type":"boolean","value":true})");
  CHECK(form(Value::of_number(1e6)) ==
        R"({"type":"number","value":1000000,"description":"1000000"})");
  CHECK(form(Value::of_string("\xED\xA0\x80\xFF")) ==
        "{\"type\":\"string\",\"value\":\"\\ud800\uFFFD\"}");
  CHECK(at(form(Value::of_number(-0.0)), "unserializableValue") == "-0");
  CHECK(at(form(Value::of_number(std::nan(""))), "unserializableValue") == "NaN");
  CHECK(at(form({.type = ValueType::BigInt, .text = "12"}), "unserializableValue") == "12n");
}

TEST_CASE_METHOD(RuntimeTest, "an exception says where it was thrown, counting from 0") {
  const std::string result = client.call("Runtime.evaluate", member("expression", "nonsense"));
  CHECK(at(result, "exceptionDetails.exception.value") == "no such program");
  CHECK(at(result, "exceptionDetails.lineNumber") == "2");
  CHECK(at(result, "exceptionDetails.stackTrace.callFrames.0.columnNumber") == "4");
}

TEST_CASE_METHOD(RuntimeTest, "a preview shows the first few properties and entries, cut short") {
  FakeObject& object = vm.define("o");
  object.set("long", Value::of_string(std::string(98, 'x') + "😀😀"));
  object.entries.assign(2, {Value::of_string("k"), Value::of_number(2)});
  std::string shown = at(client.evaluate("o", preview), "preview");
  CHECK(at(shown, "properties.0.value") == std::string(98, 'x') + "…");
  CHECK(at(shown, "entries.1.key.description") == "k");
  CHECK(at(shown, "overflow") == "false");

  for (const char* name : {"a", "b", "c", "d", "e"}) object.set(name, object);
  shown = at(client.evaluate("o", preview), "preview");
  CHECK(at(shown, "properties.4.name") == "d");
  CHECK(at(shown, "properties.5") == "(none)");
  CHECK(at(shown, "overflow") == "true");
}

TEST_CASE_METHOD(RuntimeTest, "returnByValue copies deeply, as JSON would") {
  FakeObject& array = vm.define("a", {.subtype = Subtype::Array, .length = 5});
  FakeObject& getter = vm.define("g", {.body = [](auto) { return Value::of_number(7); }});
  array.set("1", vm.define("empty")).set("3", Value::of_number(3)).set("extra", Value::null());
  FakeObject& object = vm.define("o").set("n", Value::of_number(1)).set("gone", Value{});
  object.set("a", array).set("got", getter).properties.back().first.getter.emplace();
  object.set("hidden", array).properties.back().first.enumerable = false;
  CHECK(at(client.evaluate("o", by_value), "value") ==
        R"({"n":1,"a":[null,{},null,3,null],"got":7})");
  CHECK(vm.handles == 0);
}

TEST_CASE("returnByValue refuses what has no end") {
  FakeVm vm({.value_bytes = 1'000'000});
  TestClient client(*vm.agent);
  const auto refusal = [&](const std::string& name) {
    return client.error("Runtime.evaluate", member("expression", name) + by_value);
  };
  FakeObject& cycle = vm.define("cycle");
  cycle.set("self", cycle);
  CHECK(refusal("cycle") == "Object reference chain is too long");

  FakeObject* tree = &vm.define("tree");
  for (int depth = 0; depth < 60; ++depth)
    tree = &vm.define("tree").set("l", *tree).set("r", *tree);
  CHECK_THAT(refusal("tree"), Contains("too large"));
  vm.define("holes", {.subtype = Subtype::Array, .length = 4e9});
  CHECK_THAT(refusal("holes"), Contains("too large"));
  CHECK(vm.handles == 0);
}

TEST_CASE_METHOD(RuntimeTest, "getProperties follows prototypes and applies its filters") {
  FakeObject& base = vm.define("base").set("x", Value::of_number(0)).set("y", Value::of_number(2));
  base.prototype = &base;
  vm.define("o", {.prototype = &base}).set("0", Value::null()).set("x", Value::of_number(1));
  const std::string id = client.object("o");

  const std::string own = client.call("Runtime.getProperties", id + R"(,"ownProperties":true)");
  CHECK(at(own, "result.1.value.value") == "1");
  CHECK(at(own, "result.2") == "(none)");
  CHECK(at(own, "internalProperties.0.name") == "[[Prototype]]");

  const std::string all =
      client.call("Runtime.getProperties", id + R"(,"nonIndexedPropertiesOnly":true)");
  CHECK(at(all, "result.0.value.value") == "1");
  CHECK(at(all, "result.1.name") + at(all, "result.1.isOwn") == "yfalse");
  CHECK(at(all, "result.2") == "(none)");
  CHECK(client.call("Runtime.getProperties", id + R"(,"accessorPropertiesOnly":true)") ==
        R"({"result":[]})");
}

TEST_CASE_METHOD(RuntimeTest, "releasing lets go of the host's handles") {
  vm.define("o").set("child", vm.define("child"));
  const std::string id = client.object("o", R"(,"objectGroup":"console")");
  client.call("Runtime.getProperties", id);
  const std::string loose = client.object("o");
  client.object("o");
  CHECK(vm.handles == 4);

  client.call("Runtime.releaseObjectGroup", member("objectGroup", "console"));
  CHECK(vm.handles == 2);
  CHECK(client.error("Runtime.getProperties", id) == "Could not find object with given id");
  CHECK(client.error("Runtime.getProperties", member("objectId", "1x")) ==
        "Invalid remote object id");
  CHECK_THAT(TestClient(*vm.agent).error("Runtime.getProperties", loose), Contains("not find"));
  client.call("Runtime.releaseObject", loose);
  CHECK(vm.handles == 1);
  client.connection.reset();
  vm.agent->safepoint();
  CHECK(vm.handles == 0);
}

TEST_CASE("a request that would pass the limit on remote objects keeps none") {
  FakeVm vm({.remote_objects = 3});
  TestClient client(*vm.agent);
  FakeObject& object = vm.define("o");
  object.set("a", object).set("b", object).set("c", object);
  CHECK_THAT(client.error("Runtime.getProperties", client.object("o")), Contains("too many"));
  CHECK(vm.handles == 1);
}

TEST_CASE_METHOD(RuntimeTest, "callFunctionOn passes each kind of argument") {
  std::vector<Value> got;
  vm.define("(f\n)", {.body = [&](auto arguments) {
              got.assign(arguments.begin(), arguments.end());
              return Value{};
            }});
  vm.define("o", {.text = "Receiver"});
  const std::string id = client.object("o");
  const std::string call = id + R"(,"functionDeclaration":"f","arguments":)";
  client.call(
      "Runtime.callFunctionOn",
      call + R"([{},{"value":{"a":[1]}},{"unserializableValue":"-Infinity"},{)" + id + "}]");
  REQUIRE(got.size() == 4);
  CHECK(got[0].type == ValueType::Undefined);
  CHECK(got[1].text == R"({"a":[1]})");
  CHECK(got[2].number == -INFINITY);
  CHECK(got[3].text == "Receiver");
  CHECK(client.error("Runtime.callFunctionOn", call + "[7]") == "Invalid parameters");
  CHECK_THAT(client.error("Runtime.callFunctionOn", call + R"([{"unserializableValue":"1+1n"}])"),
             Contains("Couldn't parse"));
}

TEST_CASE_METHOD(RuntimeTest, "an awaited request is answered when its promise settles") {
  FakeObject& promise = vm.define("p", {.subtype = Subtype::Promise});
  const int id = client.send("Runtime.evaluate", R"("expression":"p","awaitPromise":true)");
  CHECK(at(client.evaluate("1"), "value") == "1");

  SECTION("with its rejection") {
    promise.on_settled({Outcome::Threw, Value::of_string("no")});
    const std::string reply = client.reply();
    CHECK(at(reply, "id") == std::to_string(id));
    CHECK(at(reply, "result.exceptionDetails.text") == "Uncaught (in promise)");
  }
  SECTION("or once, when the program ends") {
    const bool has_settled = GENERATE(false, true);
    if (has_settled) promise.on_settled({});
    vm.agent->stop_waiting();
    vm.agent->wait_for_disconnect();
    CHECK(at(client.reply(), "error.message") ==
          (has_settled ? "(none)" : "Execution context was destroyed."));
    CHECK(client.replies.empty());
  }
  SECTION("unless the client has left") {
    client.connection.reset();
    vm.agent->safepoint();
  }
  CHECK_FALSE(promise.on_settled);
}

TEST_CASE_METHOD(RuntimeTest, "$_ is the Console's last result") {
  client.evaluate("1", R"(,"objectGroup":"console")");
  CHECK(at(client.evaluate("$_", R"(,"includeCommandLineAPI":true)"), "value") == "1");
  CHECK(at(client.evaluate("$_"), "value") == "no such program");
}

}  // namespace
}  // namespace porthole::test
