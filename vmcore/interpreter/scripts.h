// Compiles and runs source text, and keeps the list of scripts.
#pragma once

#include <functional>
#include <map>

#include "interpreter/code.h"
#include "runtime/function.h"
#include "syntax/parse_options.h"

namespace demovm {

struct ScriptOptions {
  /// A script with a URL is kept for good; one without, until its last function dies.
  std::string url;
  syntax::Goal goal = syntax::Goal::Script;
  /// For Goal::FunctionBody.
  std::vector<std::u16string> parameters;
  /// For Goal::DynamicFunction.
  SourcePosition body_start = 0;
};

/// Returns the top level as a function, or throws a script's SyntaxError. For Goal::ConsoleInput,
/// `code->bytecode->is_async` says that it awaits, and so returns a promise of its value.
Local<Function> compile_script(Vm& vm, std::u16string source, const ScriptOptions& options);

/// Compiles and runs a script, and returns its completion value.
Local<Value> run_script(Vm& vm, std::u16string source, const ScriptOptions& options);

class ScriptRegistry {
 public:
  using Listener = std::function<void(const CompiledScript&)>;

  explicit ScriptRegistry(Heap& heap) : kept_(heap, RootGroup::Scripts) {}

  /// Gives the script its id.
  void add(Script* script);
  /// Null if there is no such script, or no longer.
  std::shared_ptr<CompiledScript> find(uint32_t id) const;
  /// Oldest first.
  std::vector<uint32_t> ids() const;
  /// Hears of each script before it runs. It must not allocate in the heap.
  void set_listener(Listener listener) { listener_ = std::move(listener); }

  void forget_dead();

 private:
  std::map<uint32_t, std::weak_ptr<CompiledScript>> scripts_;
  LocalList kept_;
  Listener listener_;
  uint32_t last_id_ = 0;
};

/// `eval`, and the constructors of functions, generator functions and async functions.
void install_dynamic_code(Vm& vm);

}  // namespace demovm
