// Scripts, their sources and their coverage.
#include "agent/fake_vm.h"
#include "agent/test_client.h"

namespace porthole::test {
namespace {

struct ScriptsTest {
  ScriptsTest() {
    vm.loaded[ScriptId{1}] = {
        "/a\"b.js", "x\n😀y", {{"", 0, 90, 1}, {"inner", 20, 30}, {"outer", 10, 40}}};
  }

  std::uint32_t& outer_calls() { return vm.loaded[ScriptId{1}].functions[2].count; }

  FakeVm vm;
  TestClient client{*vm.agent};
};

/// As in "outer=2 inner=0 ".
std::string coverage(TestClient& client, const char* method = "Profiler.takePreciseCoverage") {
  const std::string result = client.call(method);
  std::string text;
  for (int i = 0;; ++i) {
    const std::string function = at(result, "result.0.functions." + std::to_string(i));
    if (function == "(none)") return text;
    text += at(function, "functionName") + '=' + at(function, "ranges.0.count") + ' ';
  }
}

TEST_CASE_METHOD(ScriptsTest, "scripts are listed at each enable, and as they load") {
  client.call("Debugger.enable");
  CHECK(at(client.events.at(0), "params.url") == "/a\"b.js");
  CHECK(at(client.events.at(0), "params.endLine") == "1");
  CHECK(at(client.events.at(0), "params.endColumn") == "3");
  vm.loaded[ScriptId{2}] = {"/c.js"};
  vm.agent->script_loaded(ScriptId{2});
  client.call("Debugger.disable");
  vm.agent->script_loaded(ScriptId{2});
  client.call("Debugger.enable");
  CHECK(client.events.size() == 4);
}

TEST_CASE_METHOD(ScriptsTest, "only a loaded script's source is served") {
  CHECK(at(client.call("Debugger.getScriptSource", member("scriptId", "1")), "scriptSource") ==
        "x\n😀y");
  for (const std::string id : {"0", "2", "4294967297", "-1", "1 ", "", "/a.js"}) {
    CHECK(client.error("Debugger.getScriptSource", member("scriptId", id)) ==
          "No script for id: " + id);
  }
}

TEST_CASE_METHOD(ScriptsTest, "asking to pause gets an explanation") {
  client.send("Debugger.setBreakpointByUrl");
  CHECK_THAT(at(client.reply(), "error.data"), Contains("no breakpoints"));
  CHECK_THAT(client.error("Debugger.setPauseOnExceptions", member("state", "all")),
             Contains("no breakpoints"));
  client.call("Debugger.setPauseOnExceptions", member("state", "none"));
}

TEST_CASE_METHOD(ScriptsTest, "each client's coverage counts from its own last look") {
  TestClient other(*vm.agent);
  CHECK(client.error("Profiler.startPreciseCoverage") == "Profiler is not enabled");
  outer_calls() = UINT32_MAX;
  for (TestClient* each : {&client, &other}) {
    each->call("Profiler.enable");
    each->call("Profiler.startPreciseCoverage", R"("callCount":true)");
  }
  outer_calls() += 2;
  CHECK(coverage(client) == "outer=2 inner=0 ");
  CHECK(coverage(client).empty());
  outer_calls() += 3;
  client.call("Profiler.disable");
  CHECK(client.error("Profiler.takePreciseCoverage") == "Precise coverage has not been started.");
  CHECK(coverage(other) == "outer=5 inner=0 ");
}

TEST_CASE_METHOD(ScriptsTest, "coverage without counts reports a function once") {
  CHECK(coverage(client, "Profiler.getBestEffortCoverage") == "=1 outer=0 ");
  client.call("Profiler.enable");
  client.call("Profiler.startPreciseCoverage");
  outer_calls() += 4;
  CHECK(coverage(client) == "outer=1 inner=0 ");
  outer_calls() += 4;
  CHECK(coverage(client).empty());
  CHECK(coverage(client, "Profiler.getBestEffortCoverage") == "=1 outer=1 inner=0 ");
}

TEST_CASE_METHOD(ScriptsTest, "the program's end sends coverage only to a client that allowed it") {
  const bool allowed = GENERATE(false, true);
  client.call("Profiler.enable");
  client.call("Profiler.startPreciseCoverage", allowed ? R"("allowTriggeredUpdates":true)" : "");
  ++outer_calls();
  vm.agent->stop_waiting();
  vm.agent->wait_for_disconnect();
  CHECK(coverage(client).empty() == allowed);
  REQUIRE(client.events.size() == (allowed ? 1 : 0));
  if (allowed) CHECK(at(client.events[0], "params.result.0.functions.0.functionName") == "outer");
}

}  // namespace
}  // namespace porthole::test
