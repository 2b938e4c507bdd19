// Turns source text into a function that the VM can call.
#include "interpreter/scripts.h"

#include "compiler/compiler.h"
#include "interpreter/activation.h"
#include "regexp/parser.h"
#include "syntax/syntax_error.h"

namespace demovm {
namespace {

[[noreturn]] void throw_syntax_error(Vm& vm, const std::shared_ptr<CompiledScript>& script,
                                     const syntax::SyntaxError& fault) {
  const auto error =
      new_error(vm, fault.exceeds_limit ? ErrorType::RangeError : ErrorType::SyntaxError,
                TextView(fault.message).to_utf8());
  vm.set_exception(error);
  vm.interpreter().set_throw_site({script, fault.range});
  throw ScriptException{};
}

}  // namespace

Local<Function> compile_script(Vm& vm, std::u16string source, const ScriptOptions& options) {
  vm.check_native_stack();
  const auto compiled = std::make_shared<CompiledScript>(std::move(source));
  compiled->url = options.url;
  const size_t stack_left = static_cast<const char*>(__builtin_frame_address(0)) -
                            static_cast<const char*>(vm.native_stack_limit());
  try {
    compile(*compiled,
            {options.goal, options.parameters, options.body_start, stack_left, regexp::check});
  } catch (const syntax::SyntaxError& fault) {
    throw_syntax_error(vm, compiled, fault);
  }

  const Local script(vm, vm.heap.make_old<Script>());
  script->storage = vm.heap.adopt(script, std::make_unique<ScriptStorage>(), compiled->byte_size());
  script->storage->compiled = compiled;
  vm.interpreter().scripts().add(script);
  return Local(vm, new_closure(vm, new_code(vm, script, compiled->functions[0]), Value::hole()));
}

Local<Value> run_script(Vm& vm, std::u16string source, const ScriptOptions& options) {
  return call(vm, compile_script(vm, std::move(source), options), vm.global);
}

void ScriptRegistry::add(Script* script) {
  CompiledScript& compiled = script->compiled();
  compiled.id = ++last_id_;
  scripts_.emplace(compiled.id, script->storage->compiled);
  if (!compiled.url.empty()) kept_.push_back(script);
  if (listener_) listener_(compiled);
}

std::shared_ptr<CompiledScript> ScriptRegistry::find(uint32_t id) const {
  const auto found = scripts_.find(id);
  return found == scripts_.end() ? nullptr : found->second.lock();
}

std::vector<uint32_t> ScriptRegistry::ids() const {
  std::vector<uint32_t> ids;
  for (const auto& [id, script] : scripts_) {
    if (!script.expired()) ids.push_back(id);
  }
  return ids;
}

void ScriptRegistry::forget_dead() {
  std::erase_if(scripts_, [](const auto& entry) { return entry.second.expired(); });
}

}  // namespace demovm
