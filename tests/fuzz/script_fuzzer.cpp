// Any bytes, as a script: it compiles to code that can be analysed, or is refused at a real place.
#include <cstdlib>

#include "compiler/compiler.h"
#include "compiler/liveness.h"
#include "fuzzer.h"
#include "runtime/string.h"
#include "syntax/syntax_error.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace demovm;
  CompiledScript script(decode_utf8({reinterpret_cast<const char*>(data), size}));
  try {
    compile(script, {});
  } catch (const syntax::SyntaxError& fault) {
    if (fault.range.start > script.source.text().size()) std::abort();
    script.source.underline(fault.range);
    return 0;
  }
  for (const Bytecode& function : script.functions) {
    const CodeOffset last = function.instructions.size() - 1;
    if (function.line_at(last) == 0 || !LiveRegisters(function, last).contains(0)) std::abort();
  }
  return 0;
}
