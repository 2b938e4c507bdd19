// Describes Lua's heap for a snapshot.
#pragma once

#include <porthole/heap_graph.h>

#include "sources.h"

namespace porthole::lua {

/// It must follow a full collection, since a dead object may refer to freed ones.
void describe_heap(const Global& global, Sources& sources, const GraphRequest& request,
                   GraphSink& sink);

}  // namespace porthole::lua
