// CommonJS modules: require(), and the cache that makes each file run once.
#pragma once

#include "runtime/object.h"

namespace demovm {

class Modules {
 public:
  explicit Modules(Vm& vm);

  // The main file is a global script, so what a module gets as parameters it gets as globals.
  void define_main(const std::string& path);

 private:
  Local<Object> new_module(const std::string& path);
  Local<Object> new_require(const std::string& folder);
  Local<Value> load(const std::string& path);
  void evaluate(Handle<Object> module, const std::string& path);

  Vm& vm_;
  Local<Object> cache_;  // From path to module.
  Local<Object> main_;
};

}  // namespace demovm
