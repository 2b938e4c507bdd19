// What a snapshot calls things: worked out once per shape, scope or function, never per object.
#pragma once

#include <porthole/heap_graph.h>

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <span>
#include <vector>

#include "runtime/cells.h"

namespace demovm {

inline porthole::Text text_of(TextView view) {
  return view.is_wide() ? porthole::Text(view.utf16()) : porthole::Text::latin1(view.latin1());
}

/// It lasts for one snapshot, during which no cell moves.
class GraphNames {
 public:
  struct NamedSlot {
    Slot slot;
    porthole::Label label;
    PropertyKey key;
    bool is_accessor;
  };
  struct Layout {
    porthole::ClassId instances;
    bool has_keys_from_data;
    std::vector<NamedSlot> properties;
  };

  GraphNames(Vm& vm, porthole::GraphSink& sink, bool redacted)
      : vm_(vm), sink_(sink), redacted_(redacted) {}

  /// For text whose address never changes.
  porthole::NameId literal(const char* text) {
    Literal& recent = literals_[reinterpret_cast<uintptr_t>(text) % literals_.size()];
    if (recent.text != text) recent = {text, sink_.name(text)};
    return recent.name;
  }
  /// A string or a symbol. It counts as data, which redaction hides, unless the source spells it.
  porthole::NameId key(Value key);
  /// The same after "get " or "set ".
  porthole::NameId prefixed_key(const char* prefix, PropertyKey key);

  /// Of a shape that is not a dictionary.
  const Layout& layout(const Shape* shape) {
    if (shape != recent_shape_) find_layout(shape);
    return *recent_layout_;
  }
  porthole::ClassId instance_class(const Shape* shape);
  porthole::ClassId function_class(Object* function);
  porthole::ClassId suspended_call_class(const Generator& generator);
  porthole::ClassId regexp_class(const RegExpProgram& program);
  porthole::ClassId slice_class(const Substring& slice);
  porthole::ClassId code_class(const Code& code);
  porthole::ClassId fixed_class(porthole::NodeType type, const char* name);

  /// A label for each of a context's variables.
  std::span<const porthole::Label> variables(const ValueArray* names);
  /// A label for each of a suspended call's registers.
  std::span<const porthole::Label> registers(const Generator& generator);
  /// Every array of names that `variables` was given.
  std::vector<const Cell*> scopes() const;

 private:
  struct Literal {
    const char* text = nullptr;
    porthole::NameId name{};
  };
  struct FunctionClasses {
    porthole::ClassId closures;
    porthole::ClassId code;
  };
  using Pair = std::pair<const void*, uintptr_t>;

  void find_layout(const Shape* shape);
  const FunctionClasses& classes_of(const Bytecode& function);
  porthole::NameId from(Value origin, porthole::Text text);
  bool is_class_name_from_source(const Shape* shape, std::string_view name);
  template <typename Define>
  porthole::ClassId cached_class(Pair identity, Define define);

  Vm& vm_;
  porthole::GraphSink& sink_;
  bool redacted_;
  std::array<Literal, 509> literals_;
  const Shape* recent_shape_ = nullptr;
  const Layout* recent_layout_ = nullptr;
  boost::unordered_flat_map<const Shape*, Layout> layouts_;
  boost::unordered_flat_map<Pair, porthole::NameId> keys_;
  boost::unordered_flat_map<Pair, porthole::ClassId> classes_;
  boost::unordered_flat_map<const Bytecode*, FunctionClasses> functions_;
  boost::unordered_flat_map<const Cell*, std::vector<porthole::Label>> scopes_;
  boost::unordered_flat_map<Pair, std::vector<porthole::Label>> suspensions_;
};

}  // namespace demovm
