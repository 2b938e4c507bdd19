// Lets `for await` take an ordinary iterator, by awaiting each of its values.
#pragma once

#include "runtime/iteration.h"

namespace demovm {

/// Script never sees the result, which has only the `next` and `return` that the loop calls.
IteratorRecord make_async(Vm& vm, const IteratorRecord& inner);

}  // namespace demovm
