// Both tables are built once and never destroyed, since a host may exit while clients are served.
#include "domains/domains.h"

namespace porthole {

std::span<const DomainDefinition> domain_definitions() {
  static const auto& definitions = *new std::vector{
      runtime_domain(),
      debugger_domain(),
      heap_profiler_domain(),
      profiler_domain(),
  };
  return definitions;
}

const cdp::MethodTable& method_table() {
  static const auto& table = *new cdp::MethodTable([] {
    std::vector<cdp::DomainSchema> schemas;
    for (const DomainDefinition& domain : domain_definitions()) schemas.push_back(domain.schema);
    return schemas;
  }());
  return table;
}

}  // namespace porthole
