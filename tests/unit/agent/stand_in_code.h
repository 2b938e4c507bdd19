// A few instructions that stand in for generated code: a function that calls a frameless stub.
#pragma once

// ThreadSanitizer holds a signal back until the registers that came with it are stale.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define PORTHOLE_TESTS_MACHINE_CODE

extern "C" const char test_function[], test_stub[], test_code_end[];

namespace porthole::test {

/// Spends nearly all its time in the stub.
void run_stand_in_code();

}  // namespace porthole::test
#endif
