// Values as JSON, in both directions: the names of their types, returnByValue, and arguments.
#pragma once

#include <porthole/evaluator.h>
#include <porthole/options.h>

#include "cdp/json_document.h"
#include "cdp/json_writer.h"

namespace porthole {

/// True if it goes to the client as itself, not by id.
inline bool is_primitive(const Value& value) { return value.type <= ValueType::String; }
/// True for the primitives that JSON has no form for: NaN, the infinities, -0 and BigInts.
bool is_unserializable(const Value& value);

std::string description(const Value& value);
/// Writes the members `type` and `subtype`.
void write_type(cdp::JsonWriter& json, const Value& value);
/// Anything but a boolean, a number or a string is written as null.
void write_scalar(cdp::JsonWriter& json, const Value& value);

/// Writes an object's own enumerable properties, deeply, running their getters.
void write_by_value(cdp::JsonWriter& json, Evaluator& evaluator, const Value& object,
                    const RunOptions& options, const Limits& limits);

Value read_value(cdp::JsonValue json, Evaluator& evaluator);
Value read_unserializable(std::string_view text);

}  // namespace porthole
