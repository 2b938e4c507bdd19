// A script can die only in a collection, so its text outlasts the agent's use of it.
#include "inspector/script_binding.h"

namespace demovm {

ScriptBinding::ScriptBinding(ScriptRegistry& registry, porthole::Agent& agent)
    : registry_(registry) {
  registry_.set_listener([&agent](const CompiledScript& script) {
    agent.script_loaded(porthole::ScriptId{script.id});
  });
}

std::vector<porthole::ScriptId> ScriptBinding::scripts() {
  std::vector<porthole::ScriptId> ids;
  for (const uint32_t id : registry_.ids()) ids.push_back(porthole::ScriptId{id});
  return ids;
}

std::optional<porthole::Script> ScriptBinding::script(porthole::ScriptId id) {
  const auto script = registry_.find(static_cast<uint32_t>(id));
  if (!script) return std::nullopt;
  return porthole::Script{script->url, std::u16string_view(script->source.text())};
}

std::optional<std::vector<porthole::FunctionCalls>> ScriptBinding::calls(porthole::ScriptId id) {
  std::vector<porthole::FunctionCalls> calls;
  if (const auto script = registry_.find(static_cast<uint32_t>(id))) {
    for (const Bytecode& function : script->functions) {
      calls.push_back({porthole::to_wtf8(std::u16string_view(function.display_name())),
                       function.range.start, function.range.end, function.call_count});
    }
  }
  return calls;
}

}  // namespace demovm
