// Gives the agent demovm's scripts and their call counts.
#pragma once

#include <porthole/agent.h>
#include <porthole/scripts.h>

#include "interpreter/scripts.h"

namespace demovm {

class ScriptBinding final : public porthole::ScriptHost {
 public:
  /// `agent` need not be constructed yet.
  ScriptBinding(ScriptRegistry& registry, porthole::Agent& agent);
  ~ScriptBinding() { registry_.set_listener({}); }

  std::vector<porthole::ScriptId> scripts() override;
  std::optional<porthole::Script> script(porthole::ScriptId id) override;
  std::optional<std::vector<porthole::FunctionCalls>> calls(porthole::ScriptId id) override;

 private:
  ScriptRegistry& registry_;
};

}  // namespace demovm
