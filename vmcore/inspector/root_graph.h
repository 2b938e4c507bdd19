// Describes what keeps demovm's heap alive from outside, in groups that a programmer knows.
#pragma once

#include <porthole/heap_graph.h>

namespace demovm {

class GraphNames;
class Vm;

void describe_roots(Vm& vm, GraphNames& names, porthole::GraphSink& sink);

}  // namespace demovm
