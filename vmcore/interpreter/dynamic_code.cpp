// The built-ins that compile text: indirect `eval`, and `Function` and its relatives.
#include "builtins/builder.h"
#include "interpreter/scripts.h"

namespace demovm {
namespace {

Value global_eval(Vm& vm, const CallArgs& args) {
  if (!args[0]->is_string()) return args[0];
  return run_script(vm, args[0].as<String>()->to_utf16(), {.goal = syntax::Goal::Eval});
}

Value create_function(Vm& vm, const CallArgs& args, std::u16string_view keywords,
                      Handle<Object> usual_prototype) {
  std::u16string source = std::u16string(keywords) + u" anonymous(";
  for (size_t i = 0; i + 1 < args.size(); ++i) {
    if (i != 0) source += ',';
    source += to_string(vm, args[i])->to_utf16();
  }
  source += u"\n) ";
  const ScriptOptions options{.goal = syntax::Goal::DynamicFunction,
                              .body_start = static_cast<SourcePosition>(source.size())};
  source += u"{\n";
  if (args.size() != 0) source += to_string(vm, args[args.size() - 1])->to_utf16();
  source += u"\n}";

  const auto function = run_script(vm, std::move(source), options).as<Object>();
  set_prototype(vm, function, prototype_from_constructor(vm, args.new_target, usual_prototype));
  return function;
}

Value construct_function(Vm& vm, const CallArgs& args) {
  return create_function(vm, args, u"function", vm.intrinsics.function_prototype);
}

Value construct_generator_function(Vm& vm, const CallArgs& args) {
  return create_function(vm, args, u"function*", vm.intrinsics.generator_function_prototype);
}

Value construct_async_function(Vm& vm, const CallArgs& args) {
  return create_function(vm, args, u"async function", vm.intrinsics.async_function_prototype);
}

void install_relative(Vm& vm, const char* name, NativeEntry entry, Handle<Object> prototype) {
  const auto constructor = new_constructor(vm, {name, 1, entry, Purity::Pure}, prototype);
  set_prototype(vm, constructor, vm.intrinsics.function_constructor);
  Builder(vm, prototype).value("constructor", constructor, attribute::configurable).tag(name);
}

}  // namespace

void install_dynamic_code(Vm& vm) {
  Intrinsics& all = vm.intrinsics;
  Builder(vm, vm.global).pure("eval", 1, global_eval).keep("eval", all.eval_function);
  all.function_constructor.set(define_constructor(
      vm, {"Function", 1, construct_function, Purity::Pure}, all.function_prototype));
  install_relative(vm, "GeneratorFunction", construct_generator_function,
                   all.generator_function_prototype);
  install_relative(vm, "AsyncFunction", construct_async_function, all.async_function_prototype);
}

}  // namespace demovm
