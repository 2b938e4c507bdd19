// Compiles the ways of leaving a block: jumps, returns and exceptions, and the cleanups on the way.
#include <ranges>

#include "compiler/function_compiler.h"

namespace demovm::syntax {

/// Within `body`, `exit` leads to just after it.
void FunctionCompiler::with_exit(const Exit& exit, const Action& body) {
  const Label after = new_label();
  controls_.push_back({exit, after});
  body();
  controls_.pop_back();
  bind(after);
}

/// Goes as far as the first cleanup, which takes the exit again when it has run.
void FunctionCompiler::take_exit(const Exit& exit, Register value) {
  for (const Control& control : controls_ | std::views::reverse) {
    if (!control.cleanup) {
      if (control.exit == exit) return jump(control.label);
      continue;
    }
    auto& exits = control.cleanup->exits;
    auto known = std::ranges::find(exits, exit, &std::pair<Exit, Label>::first);
    if (known == exits.end()) known = exits.emplace(known, exit, new_label());
    if (!exit.statement) move(value, control.cleanup->value);
    return jump(known->second);
  }
  emit<op::Return>({value});
}

/// The caller binds the exits, and gives the covered code a handler.
FunctionCompiler::Cleanup FunctionCompiler::with_cleanup(const Action& body) {
  Cleanup cleanup{temporary(), {}, {offset()}};
  controls_.push_back({.cleanup = &cleanup});
  body();
  controls_.pop_back();
  cleanup.covers.end = offset();
  return cleanup;
}

void FunctionCompiler::start_handler(CodeRange covers, Register exception) {
  out_.handlers.push_back({covers, offset(), exception});
}

/// Closes the iterator on each way out of the code that `cleanup` covers, other than by its end.
void FunctionCompiler::close_on_leaving(const Iterator& iterator, const Cleanup& cleanup) {
  const Temporaries temporaries(*this);
  for (const auto& [exit, label] : cleanup.exits) {
    bind(label);
    close(iterator);
    take_exit(exit, cleanup.value);
  }
  start_handler(cleanup.covers, cleanup.value);
  const CodeOffset start = offset();
  close(iterator);
  // The first exception wins over any that closing throws.
  start_handler({start, offset()}, temporary());
  emit<op::Rethrow>({cleanup.value});
}

void FunctionCompiler::close(const Iterator& iterator) {
  if (iterator.is_async) return close_async(iterator);
  emit<op::Close>({iterator.object, iterator.next});
}

void FunctionCompiler::compile_try(Try& node) {
  if (!node.finalizer) return compile_try_catch(node);

  // `reason` says what to do after the finalizer: go on, rethrow, or take the exit at that index.
  constexpr int32_t goes_on = -1;
  constexpr int32_t throws = -2;
  const Register reason = temporary();
  const Label finalizer = new_label();
  const auto run_finalizer = [&](int32_t why) {
    load(Value::int32(why), reason);
    jump(finalizer);
  };

  const Cleanup cleanup = with_cleanup([&] { compile_try_catch(node); });
  load(Value::undefined(), cleanup.value);
  run_finalizer(goes_on);
  const auto exit_count = static_cast<int32_t>(cleanup.exits.size());
  for (int32_t i = 0; i < exit_count; ++i) {
    bind(cleanup.exits[i].second);
    run_finalizer(i);
  }
  start_handler(cleanup.covers, cleanup.value);
  load(Value::int32(throws), reason);
  bind(finalizer);
  compile_finalizer(*node.finalizer);

  for (int32_t i = 0; i < exit_count; ++i) {
    const Label other = new_label();
    jump_if_identical(reason, Value::int32(i), false, other);
    take_exit(cleanup.exits[i].first, cleanup.value);
    bind(other);
  }
  const Label after = new_label();
  jump_if_identical(reason, Value::int32(goes_on), true, after);
  emit<op::Rethrow>({cleanup.value});
  bind(after);
}

void FunctionCompiler::compile_try_catch(Try& node) {
  const Temporaries temporaries(*this);
  const CodeOffset start = offset();
  compile_block(*node.body);
  if (!node.handler) return;

  const Label after = new_label();
  const CodeOffset end = offset();
  jump(after);
  const Register exception = temporary();
  start_handler({start, end}, exception);
  reset_completion();
  const OpenScope scope(*this, node.parameter_scope);
  if (node.parameter) bind_target(node.parameter, exception, Binding::Initialize);
  compile_block(*node.handler);
  bind(after);
}

/// A finalizer that runs to its end leaves a script's completion value as it was.
void FunctionCompiler::compile_finalizer(Block& block) {
  if (!completion_) return compile_block(block);
  const Register saved = temporary();
  move(*completion_, saved);
  reset_completion();
  compile_block(block);
  move(saved, *completion_);
}

}  // namespace demovm::syntax
