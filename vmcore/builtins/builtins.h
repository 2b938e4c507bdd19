// The standard library, one part at a time.
#pragma once

namespace demovm {

class Vm;

// Calls all the others.
void install_builtins(Vm& vm);

void install_object(Vm& vm);
void install_function(Vm& vm);
void install_array(Vm& vm);
void install_iterators(Vm& vm);
void install_symbol(Vm& vm);
void install_boolean(Vm& vm);
void install_errors(Vm& vm);
void install_reflect(Vm& vm);
void install_collections(Vm& vm);
void install_promise(Vm& vm);
void install_math(Vm& vm);
void install_number(Vm& vm);
void install_string(Vm& vm);
void install_uri_functions(Vm& vm);
void install_json(Vm& vm);
void install_date(Vm& vm);
void install_regexp(Vm& vm);
void install_array_buffer(Vm& vm);
void install_typed_arrays(Vm& vm);

}  // namespace demovm
