// Describes demovm's heap so that a retainer path reads like the program's source.
#pragma once

#include <porthole/heap_graph.h>

namespace demovm {

class Vm;

/// Call it straight after a full collection.
void describe_heap(Vm& vm, const porthole::GraphRequest& request, porthole::GraphSink& sink);

}  // namespace demovm
