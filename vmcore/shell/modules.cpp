#include "shell/modules.h"

#include "builtins/builder.h"
#include "interpreter/scripts.h"
#include "shell/module_resolver.h"
#include "shell/shell.h"

namespace demovm {
namespace {

std::string folder_of(const std::string& path) {
  return path.substr(0, std::max<size_t>(path.rfind('/'), 1));
}

// For require() and require.resolve(), whose data is the folder of their module.
std::string resolve_argument(Vm& vm, const CallArgs& args) {
  if (!args[0]->is_string()) throw_type_error(vm, "The name of a module must be a string");
  const std::string request = to_utf8(vm, args[0]);
  const std::string folder = args.callee->data.as<String>()->to_utf8();
  if (auto path = resolve_module(vm, request, folder)) return *path;

  std::string message = "Cannot find module '" + request + "' from " + folder;
  if (!request.starts_with('.') && !request.starts_with('/')) {
    message += " (demovm has none of Node's built-in modules but process)";
  }
  const auto error = new_error(vm, ErrorType::Error, message);
  put_own(vm, error, "code", source_atom(vm, "MODULE_NOT_FOUND"));
  throw_value(vm, error);
}

}  // namespace

Modules::Modules(Vm& vm)
    : vm_(vm),
      cache_(vm, RootGroup::Modules, new_object(vm, Value::null())),
      main_(vm, RootGroup::Modules, nullptr) {}

void Modules::define_main(const std::string& path) {
  main_ = new_module(path);
  put_own(vm_, main_, "id", source_atom(vm_, "."));
  Builder(vm_, vm_.global)
      .value("module", main_)
      .value("exports", get(vm_, main_, "exports"))
      .value("require", new_require(folder_of(path)))
      .value("__filename", get(vm_, main_, "filename"))
      .value("__dirname", get(vm_, main_, "path"));
}

// Cached before it runs, so that a cycle of modules sees what has been exported so far.
Local<Object> Modules::new_module(const std::string& path) {
  auto module = new_plain_object(vm_);
  const auto filename = new_string(vm_, path);
  put_own(vm_, module, "id", filename);
  put_own(vm_, module, "path", new_string(vm_, folder_of(path)));
  put_own(vm_, module, "exports", new_plain_object(vm_));
  put_own(vm_, module, "filename", filename);
  put_own(vm_, module, "loaded", Value::boolean(false));
  create_data_property(vm_, cache_, string_key(vm_, filename), module);
  return module;
}

Local<Object> Modules::new_require(const std::string& folder) {
  constexpr NativeEntry require = [](Vm& vm, const CallArgs& args) -> Value {
    if (args[0]->is_string()) {
      const std::string name = to_utf8(vm, args[0]);
      if (name == "process" || name == "node:process") return Shell::of(vm).process();
    }
    return Shell::of(vm).modules().load(resolve_argument(vm, args));
  };
  constexpr NativeEntry resolve = [](Vm& vm, const CallArgs& args) -> Value {
    return new_string(vm, resolve_argument(vm, args));
  };
  const auto data = new_string(vm_, folder);
  const auto function = new_native_closure(vm_, {"require", 1, require}, data);
  put_own(vm_, function, "resolve", new_native_closure(vm_, {"resolve", 1, resolve}, data));
  put_own(vm_, function, "main", main_);
  put_own(vm_, function, "cache", cache_);
  return function;
}

Local<Value> Modules::load(const std::string& path) {
  const auto key = string_key(vm_, new_string(vm_, path));
  if (const auto cached = get(vm_, cache_, key); cached->is_object()) {
    return get(vm_, cached, "exports");
  }
  const auto module = new_module(path);
  try {
    evaluate(module, path);
  } catch (...) {
    remove_own(vm_, cache_, key);
    throw;
  }
  set(vm_, module, source_key(vm_, "loaded"), Value::boolean(true), OnFailure::ReturnFalse);
  return get(vm_, module, "exports");
}

void Modules::evaluate(Handle<Object> module, const std::string& path) {
  if (path.ends_with(".json")) {
    put_own(vm_, module, "exports", read_json_file(vm_, path));
    return;
  }
  const auto body =
      compile_script(vm_, read_module_source(vm_, path),
                     {path,
                      syntax::Goal::FunctionBody,
                      {u"exports", u"require", u"module", u"__filename", u"__dirname"}});
  const auto exports = get(vm_, module, "exports");
  call(vm_, body, exports, exports, new_require(folder_of(path)), module,
       get(vm_, module, "filename"), get(vm_, module, "path"));
}

}  // namespace demovm
