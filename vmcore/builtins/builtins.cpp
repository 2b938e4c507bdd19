#include "builtins/builtins.h"

#include "builtins/builder.h"
#include "interpreter/generator.h"
#include "interpreter/scripts.h"

namespace demovm {

void install_builtins(Vm& vm) {
  Builder(vm, vm.global)
      .value("globalThis", vm.global)
      .constant("undefined", Value::undefined())
      .constant("NaN", Value::number(std::numeric_limits<double>::quiet_NaN()))
      .constant("Infinity", Value::number(std::numeric_limits<double>::infinity()));

  install_object(vm);
  install_function(vm);
  install_dynamic_code(vm);
  install_errors(vm);
  install_symbol(vm);
  install_boolean(vm);
  install_iterators(vm);
  install_generators(vm);
  install_array(vm);
  install_reflect(vm);
  install_collections(vm);
  install_promise(vm);
  install_math(vm);
  install_number(vm);
  install_string(vm);
  install_uri_functions(vm);
  install_json(vm);
  install_date(vm);
  install_regexp(vm);
  install_array_buffer(vm);
  install_typed_arrays(vm);
}

}  // namespace demovm
