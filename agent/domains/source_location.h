// A place in a script as the protocol gives it, counting from 0.
#pragma once

#include <porthole/types.h>

#include "cdp/json_writer.h"
#include "domains/decimal.h"

namespace porthole {

/// Writes the members `scriptId`, `lineNumber` and `columnNumber`.
inline void write_location(cdp::JsonWriter& json, Location location) {
  json.member("scriptId", to_decimal(location.script));
  json.member("lineNumber", std::int64_t{location.line} - 1);
  json.member("columnNumber", std::int64_t{location.column} - 1);
}

}  // namespace porthole
