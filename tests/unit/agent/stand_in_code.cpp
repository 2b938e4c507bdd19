#include "agent/stand_in_code.h"

#ifdef PORTHOLE_TESTS_MACHINE_CODE
asm(R"(
  .pushsection .text
  .globl test_function, test_stub, test_code_end
test_function:
  push %rbp
  mov %rsp, %rbp
  call test_stub
  leave
  ret
test_stub:
  dec %rdi
  jnz test_stub
  ret
test_code_end:
  .popsection
)");

__attribute__((no_sanitize("undefined"))) void porthole::test::run_stand_in_code() {
  reinterpret_cast<void (*)(long)>(const_cast<char*>(test_function))(1'000'000);
}
#endif
