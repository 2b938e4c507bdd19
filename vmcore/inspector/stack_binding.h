// Gives the agent demovm's call stack.
#pragma once

#include <porthole/stack.h>

namespace demovm {

class Interpreter;

class StackBinding final : public porthole::StackHost {
 public:
  explicit StackBinding(Interpreter& interpreter) : interpreter_(interpreter) {}

  void walk(porthole::StackSink& sink) override;

 private:
  Interpreter& interpreter_;
};

}  // namespace demovm
