// Names for what has none in Lua: classes and C functions are known by where the program keeps
// them.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <string>

#include "layout.h"

namespace porthole::lua {

/// The code of a C function or closure, or null.
inline lua_CFunction c_function_of(Slot value) {
  if (value.tag() == Tag::LightFunction) return value.payload.function;
  return value.tag() == Tag::CClosure ? value.object()->as<CClosure>().function : nullptr;
}

/// An index of the heap as it stands: it must not outlive a collection. It reads only hash parts,
/// so it can be built while the allocator is moving an array.
class Names {
 public:
  enum class Of : std::uint8_t { CFunctions, TablesToo };

  /// Indexes globals, modules and their fields, and the methods of registered types.
  explicit Names(const Global& global, Of wanted = Of::TablesToo);

  /// Adds locals and upvalues. It walks the heap, which must hold no dead object.
  void add_variables();

  /// Empty if the metatable's instances have no better name than their type.
  std::string_view class_name(const Table& metatable) const;
  /// Such as "string.format".
  std::string c_function_name(Slot function) const;

 private:
  struct Name {
    std::string_view owner;
    std::string_view name;
  };

  void add(Slot value, Name name);
  void add_fields(const Table& table, std::string_view owner);

  const String* inherited_name(const Table& index) const;

  const Global& global_;
  Of wanted_;
  boost::unordered_flat_map<const void*, Name> names_;  // The first name given is kept.
  mutable boost::unordered_flat_map<const Table*, const String*> inherited_names_;
};

}  // namespace porthole::lua
