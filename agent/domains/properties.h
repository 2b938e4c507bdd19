// The result of Runtime.getProperties.
#pragma once

#include "cdp/json_writer.h"
#include "domains/remote_objects.h"

namespace porthole {

struct PropertyFilter {
  bool own_only = false;
  bool accessors_only = false;
  bool named_only = false;
};

/// Writes the members `result`, `internalProperties` and `privateProperties`.
void write_properties(cdp::JsonWriter& json, Evaluator& evaluator, RemoteObjects& objects,
                      const Value& object, const PropertyFilter& filter, const Wrapping& wrapping);

}  // namespace porthole
