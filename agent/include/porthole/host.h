// What a VM gives the agent. Each part is optional: clients get an error that names a missing one.
#pragma once

#include <porthole/heap.h>
#include <porthole/stack.h>

namespace porthole {

class CodeHost;
class ScriptHost;
class Evaluator;

class InterruptHost {
 public:
  /// Asks the VM to call Agent::safepoint soon: before its next instruction, or by waking its idle
  /// loop. It is called from any thread, must not block, and may be called again meanwhile.
  virtual void interrupt() = 0;

 protected:
  ~InterruptHost() = default;
};

/// The parts must outlive the Agent.
struct Host {
  HeapHost* heap = nullptr;
  StackHost* stack = nullptr;
  ScriptHost* scripts = nullptr;
  Evaluator* evaluator = nullptr;
  InterruptHost* interrupts = nullptr;
  CodeHost* code = nullptr;  // See <porthole/code.h>. With it, CPU samples do not use `stack`.
};

}  // namespace porthole
