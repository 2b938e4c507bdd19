// What expanding an object in the Console shows. Nothing here runs script.
#pragma once

#include "inspector/mirror.h"

namespace demovm {

void list_properties(Vm& vm, Mirror& mirror, Handle<Object> object,
                     const porthole::PropertyQuery& query, const porthole::PropertyVisitor& visit);

/// Does nothing unless the object is a map, a set or an iterator of one.
void list_entries(const Mirror& mirror, Object* object, const porthole::EntryVisitor& visit);

}  // namespace demovm
