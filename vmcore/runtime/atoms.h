// Atoms, the strings that name properties: one for each text, so that they compare by address.
// Atoms and symbols are never young.
#pragma once

#include <optional>

#include "runtime/string.h"

namespace demovm {

// Text that source code or a built-in spells out. The atom is flagged is_from_source.
Local<String> source_atom(Vm& vm, std::string_view utf8);
Local<String> source_atom(Vm& vm, std::u16string_view units);
Local<PropertyKey> source_key(Vm& vm, std::string_view utf8);
Local<PropertyKey> source_key(Vm& vm, std::u16string_view units);

// Text that came from data. `text` must not be a view of a heap string.
Local<String> text_atom(Vm& vm, TextView text);
Local<PropertyKey> text_key(Vm& vm, TextView text);
Local<PropertyKey> string_key(Vm& vm, Handle<String> string);
// For any integer up to 2^53: past the last array index, the key is an atom.
Local<PropertyKey> index_key(Vm& vm, uint64_t index);

// The key for a flat string if its atom already exists, else the hole. Does not allocate.
PropertyKey find_key(Vm& vm, String* string);

std::optional<uint32_t> parse_array_index(TextView text);

// The key as script sees it: a string or a symbol.
Local<Value> key_to_value(Vm& vm, Handle<PropertyKey> key);
// For messages. Does not allocate in the heap.
std::string describe_key(PropertyKey key);

inline bool is_private_key(PropertyKey key) {
  return key.is_symbol() && key.as<Symbol>()->is_private;
}

}  // namespace demovm
