// TextEncoder and TextDecoder for UTF-8, atob and btoa: what plain libraries use in place of
// Buffer.
#pragma once

namespace demovm {

class Vm;

void install_encodings(Vm& vm);

}  // namespace demovm
