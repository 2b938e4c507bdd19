// The parts of the C header that the example host leaves out.
#include <porthole/porthole.h>

#include <catch2/catch.hpp>
#include <cstring>
#include <memory>
#include <string>

namespace {

using Catch::Contains;

const void* at(std::uintptr_t address) { return reinterpret_cast<const void*>(address); }

/// It has one object, which moves, and a Console that knows one word.
struct Vm {
  Vm() {
    host.heap_usage = [](void*) { return porthole_heap_usage{1, 2, 3}; };
    host.collect = [](void*, porthole_collection) {};
    host.observe = [](void* vm, porthole_observer* observer, size_t) {
      of(vm).observer = observer;
    };
    host.describe = [](void* vm, const porthole_graph_request*, porthole_graph* graph) {
      // So many regions are more than a snapshot can address.
      const std::uintptr_t count = of(vm).too_sparse ? 40'000 : 1;
      const uint32_t thing = porthole_graph_class(graph, PORTHOLE_NODE_NATIVE,
                                                  porthole_graph_name(graph, "Far"), nullptr);
      for (std::uintptr_t i = 1; i < count; ++i)
        porthole_graph_object(graph, at(i << 20), thing, 8);
      porthole_graph_string(graph, of(vm).object, "traveller", 9, 32);
      of(vm).described = true;
    };
    host.last_script = [](void*) { return 1U; };
    host.script = [](void*, uint32_t, porthole_script* script) {
      *script = {"/main.vm", "halt", 4};
      return true;
    };
    host.evaluate = [](void* vm, const char* source, size_t, porthole_value* result) {
      const bool known = std::strcmp(source, "point") == 0;
      *result = known ? porthole_value{PORTHOLE_OBJECT, 0, "Point", 5, vm}
                      : porthole_value{PORTHOLE_STRING, 0, "what?", 5};
      of(vm).handles += known;
      return known;
    };
    host.properties = [](void* vm, void*, porthole_properties* list) {
      const porthole_value self{PORTHOLE_OBJECT, 0, "Point", 5, vm};
      for (const char* name : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
        ++of(vm).handles;
        porthole_property(list, name, &self);
      }
    };
    host.release = [](void* vm, void*) { --of(vm).handles; };
    agent.reset(porthole_create(&host, nullptr));
    connection.reset(porthole_connect(agent.get(), nullptr, nullptr));
  }

  static Vm& of(void* vm) { return *static_cast<Vm*>(vm); }

  /// Everything that the client is sent in return.
  std::string ask(const std::string& method, const std::string& params = "{}") {
    const std::string request = R"({"id":1,"method":")" + method + R"(","params":)" + params + "}";
    REQUIRE(porthole_connection_receive(connection.get(), request.data(), request.size()));
    porthole_safepoint(agent.get());
    std::string answer;
    while (const char* message = porthole_connection_next(connection.get(), nullptr))
      answer += message;
    return answer;
  }

  porthole_host host{.vm = this};
  porthole_observer* observer = nullptr;
  const void* object = at(0x1000);
  bool too_sparse = false;
  bool described = false;
  int handles = 0;
  std::unique_ptr<porthole_agent, void (*)(porthole_agent*)> agent{nullptr, porthole_destroy};
  std::unique_ptr<porthole_connection, void (*)(porthole_connection*)> connection{
      nullptr, porthole_connection_destroy};
};

}  // namespace

TEST_CASE_METHOD(Vm, "C: an object keeps its id through a collection") {
  const std::string before = ask("HeapProfiler.takeHeapSnapshot");
  CHECK_THAT(before, Contains("traveller"));
  const porthole_range nursery{at(0x1000), at(0x2000)};
  object = at(0x8000);
  const auto forward = [](void* vm, const void*) { return of(vm).object; };
  porthole_on_collection(observer, PORTHOLE_COLLECT_MINOR, &nursery, 1, forward, this);
  CHECK(ask("HeapProfiler.takeHeapSnapshot") == before);
  porthole_on_death(observer, object);
  CHECK(ask("HeapProfiler.takeHeapSnapshot") != before);
}

TEST_CASE_METHOD(Vm, "C: a sink's exception waits until the callback has returned") {
  too_sparse = true;
  CHECK_FALSE(porthole_save_snapshot(agent.get(), "never-written", nullptr));
  CHECK(described);
  CHECK_THAT(porthole_error(), Contains("spread over"));
}

TEST_CASE_METHOD(Vm, "C: sources, the Console, and the release of every handle") {
  CHECK_THAT(ask("Debugger.enable"), Contains("/main.vm"));
  CHECK_THAT(ask("Debugger.getScriptSource", R"({"scriptId":"1"})"), Contains("halt"));
  CHECK_THAT(ask("Debugger.getScriptSource", R"({"scriptId":"2"})"), Contains("No script"));
  CHECK_THAT(ask("Runtime.evaluate", R"({"expression":"?"})"),
             Contains("exceptionDetails") && Contains("what?"));
  CHECK_THAT(ask("Runtime.evaluate", R"({"expression":"point","generatePreview":true})"),
             Contains(R"("name":"e")"));
  const porthole_value logged{PORTHOLE_NUMBER, 1234};
  CHECK(porthole_console_log(agent.get(), &logged, 1));
  CHECK_THAT(ask("Runtime.enable"), Contains("1234"));
  CHECK(handles == 1);

  CHECK(porthole_connection_end_reason(connection.get()) == nullptr);
  agent.reset();
  CHECK(handles == 0);
  CHECK_THAT(porthole_connection_end_reason(connection.get()), Contains("ended"));
}

TEST_CASE_METHOD(Vm, "C: failures are results, with their causes") {
  CHECK(porthole_record_cpu(agent.get(), 0) == nullptr);
  CHECK_THAT(porthole_error(), Contains("call stack"));
  CHECK(porthole_listen(agent.get(), "127.0.0.1:99999", nullptr) == nullptr);
  CHECK_THAT(porthole_error(), Contains("99999"));
  const porthole_sampling_options negative{.interval = -1};
  CHECK(porthole_record_heap_samples(agent.get(), &negative) == nullptr);
  CHECK_THAT(porthole_error(), Contains("interval"));
  host.describe = nullptr;
  CHECK(porthole_create(&host, nullptr) == nullptr);
  CHECK_THAT(porthole_error(), Contains("all or none of heap_usage"));
}
