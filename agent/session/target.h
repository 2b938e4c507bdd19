// The VM being inspected, and what all its sessions share. It belongs to the VM's thread.
#pragma once

#include <porthole/evaluator.h>
#include <porthole/host.h>
#include <porthole/options.h>
#include <porthole/scripts.h>

#include "cdp/error.h"
#include "domains/console_history.h"
#include "instruments.h"
#include "random_id.h"

namespace porthole {

class Target {
 public:
  Target(const Host& host, AgentOptions options) : host(host), options(std::move(options)) {}

  // Each of these throws an error that names the part if the host lacks it.
  HeapHost& heap() const { return require(host.heap, "its heap"); }
  ScriptHost& scripts() const { return require(host.scripts, "its scripts"); }
  Evaluator& evaluator() const { return require(host.evaluator, "evaluation"); }

  /// Tells this VM from any other that a client is attached to.
  const std::string& isolate_id() {
    if (isolate_id_.empty()) isolate_id_ = random_id();
    return isolate_id_;
  }

  const Host host;
  const AgentOptions options;
  Instruments instruments{host, options};
  ConsoleHistory console_history{options.limits};
  /// A client has sent Runtime.runIfWaitingForDebugger.
  bool may_run = false;

 private:
  std::string isolate_id_;
};

}  // namespace porthole
