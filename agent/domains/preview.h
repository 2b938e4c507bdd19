// The one-line view of an object that the Console shows before it is expanded.
#pragma once

#include <porthole/evaluator.h>

#include "cdp/json_writer.h"

namespace porthole {

enum class PreviewKind : std::uint8_t {
  Line,
  Table,  // For console.table: many rows, each with a preview of its own.
};

/// Writes a Runtime.ObjectPreview. It runs no script.
void write_preview(cdp::JsonWriter& json, Evaluator& evaluator, const Value& value,
                   PreviewKind kind);

}  // namespace porthole
