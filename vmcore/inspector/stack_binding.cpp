#include "inspector/stack_binding.h"

#include <porthole/value.h>

#include "inspector/location.h"
#include "interpreter/interpreter.h"

namespace demovm {
namespace {

using porthole::FunctionId;
using porthole::StackFrame;
using porthole::StackSink;

[[gnu::noinline]] uint32_t introduce(const Bytecode& function, StackSink& sink) {
  const std::string name = porthole::to_wtf8(std::u16string_view(function.display_name()));
  return static_cast<uint32_t>(
      sink.function({name, function.script->url, definition_of(function)}));
}

[[gnu::noinline]] uint32_t introduce(const NativeInfo& function, StackSink& sink) {
  return static_cast<uint32_t>(sink.function({function.name}));
}

FunctionId id_of(auto& function, StackSink& sink) {
  if (function.profiler_id == 0) function.profiler_id = introduce(function, sink);
  return FunctionId{function.profiler_id};
}

}  // namespace

void StackBinding::walk(StackSink& sink) {
  for (Frame* frame = interpreter_.frame(); frame != nullptr; frame = frame->caller) {
    const StackFrame described =
        frame->is_native()
            ? StackFrame{id_of(frame->native(), sink), 0, &frame->profiler_cache}
            : StackFrame{id_of(frame->bytecode(), sink), frame->line(), &frame->profiler_cache};
    if (!sink.frame(described)) return;
  }
}

}  // namespace demovm
