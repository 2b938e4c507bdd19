// The vocabulary of a .heapsnapshot.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace porthole::formats {

enum class NodeType : std::uint8_t {
  Hidden,
  Array,
  String,
  Object,
  Code,
  Closure,
  RegExp,
  Number,
  Native,
  Synthetic,
  ConcatenatedString,
  SlicedString,
  Symbol,
  BigInt,
  ObjectShape,
};

enum class EdgeType : std::uint8_t { Context, Element, Property, Internal, Hidden, Shortcut, Weak };

/// How `meta` spells each NodeType, in the enum's order.
std::span<const std::string_view> node_type_names();

/// How `meta` spells each EdgeType, in the enum's order.
std::span<const std::string_view> edge_type_names();

/// Whether an edge carries a number in place of a string index.
constexpr bool is_indexed(EdgeType type) {
  return type == EdgeType::Element || type == EdgeType::Hidden;
}

}  // namespace porthole::formats
