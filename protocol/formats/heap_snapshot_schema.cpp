#include "formats/heap_snapshot_schema.h"

namespace porthole::formats {

std::span<const std::string_view> node_type_names() {
  static constexpr std::string_view names[] = {"hidden",
                                               "array",
                                               "string",
                                               "object",
                                               "code",
                                               "closure",
                                               "regexp",
                                               "number",
                                               "native",
                                               "synthetic",
                                               "concatenated string",
                                               "sliced string",
                                               "symbol",
                                               "bigint",
                                               "object shape"};
  return names;
}

std::span<const std::string_view> edge_type_names() {
  static constexpr std::string_view names[] = {"context", "element",  "property", "internal",
                                               "hidden",  "shortcut", "weak"};
  return names;
}

}  // namespace porthole::formats
