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

}  // namespace demovm
