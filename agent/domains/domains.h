// The domains that a session offers.
#pragma once

#include <span>

#include "session/domain.h"

namespace porthole {

DomainDefinition runtime_domain();
DomainDefinition debugger_domain();
DomainDefinition heap_profiler_domain();
DomainDefinition profiler_domain();

/// In the same order as the method table's domains.
std::span<const DomainDefinition> domain_definitions();
const cdp::MethodTable& method_table();

}  // namespace porthole
