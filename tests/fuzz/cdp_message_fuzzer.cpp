// Sends each line of the input to an agent. Each must get one reply, and all output must be JSON.
// The `porthole` command reads each line too, as if its target had sent it.
#include <cstdlib>

#include "agent/fake_vm.h"
#include "cdp/json_document.h"
#include "cli/target/message.h"
#include "fuzzer.h"

namespace {

using namespace porthole;

void populate(test::FakeVm& vm) {
  vm.programs.erase("spin");
  test::FakeObject& array = vm.define("a", {.subtype = Subtype::Array, .length = 2});
  array.set("0", Value::of_string("\xED\xA0\x80"));
  test::FakeObject& object = vm.define("o", {.prototype = &array}).set("a", array);
  object.entries.emplace_back(Value::null(), Value::of_number(1));
  vm.define("(f\n)", {.body = [](auto values) { return values.empty() ? Value{} : values[0]; }});
  vm.loaded[ScriptId{1}] = {"/main.js", "f()", {{"", 0, 3, 1}}};
  vm.heap.allocate(address_of(&object), "Object", 32);
  vm.agent->console({.arguments = {vm.value_of(object)}});
}

std::size_t count_replies(Connection& connection) {
  std::size_t replies = 0;
  for (std::string message; connection.next(message);) {
    if (!cdp::JsonDocument(message, 1000).root().find("method")) ++replies;
  }
  return replies;
}

void read_as_client(std::string_view line) {
  try {
    const cli::Message message = cli::Message::parse(line);
    if (line.find(message.result) == line.npos) std::abort();
  } catch (const std::runtime_error&) {
    return;  // A refusal is a right answer.
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  test::FakeVm vm;
  populate(vm);
  const auto connection = vm.agent->connect({});
  for (std::string_view rest(reinterpret_cast<const char*>(data), size); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    read_as_client(line);
    connection->receive(line);
    vm.agent->safepoint();
    if (count_replies(*connection) != 1) std::abort();
  }
  return 0;
}
