#include "inspector/graph_names.h"

#include <algorithm>

#include "inspector/location.h"
#include "runtime/atoms.h"
#include "runtime/describe.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

using porthole::ClassId;
using porthole::Label;
using porthole::NameId;
using porthole::NodeType;

// Keeps apart the classes that one function or text gives rise to. No cell has such an address.
enum Role : uint8_t { Closure = 1, BoundClosure, SuspendedCall, Pattern, Fixed, MerePrototype };

// Many small cells can share one long text. At most this much is copied for each of them, which
// keeps a snapshot's memory in proportion to the heap's.
constexpr size_t bytes_copied_per_use = 64;

size_t units_copied_per_use(TextView text) { return bytes_copied_per_use >> text.is_wide(); }

bool is_from_source(Value name) {
  if (const auto* symbol = name.try_as<Symbol>()) {
    if (symbol->is_private) return true;
    name = symbol->description;
  }
  return !name.is_string() || name.as<String>()->is_from_source;
}

const Bytecode* bytecode_of(Object* function) {
  const bool is_script = function != nullptr && function->is<Function>();
  return is_script ? function->as<Function>()->code->bytecode : nullptr;
}

std::u16string_view name_of(const Bytecode& function) { return function.display_name(); }

}  // namespace

NameId GraphNames::key(Value key) {
  const auto intern = [&] {
    if (key.is_string()) return from(key, text_of(key.as<String>()->view()));
    return from(key, std::string_view(describe_symbol(key.as<Symbol>())));
  };
  if (key.is_string() && !is_from_source(key)) {
    // Keys from data seldom repeat, and copying a short one is cheaper than looking it up.
    const TextView text = key.as<String>()->view();
    if (text.size() <= units_copied_per_use(text)) return sink_.data(text_of(text));
  }
  // Symbols that share a description share a name.
  const auto* const symbol = key.try_as<Symbol>();
  const auto [entry, added] = keys_.try_emplace(
      symbol ? Pair(symbol->is_private ? "#" : "Symbol", symbol->description.bits())
             : Pair(nullptr, key.bits()));
  if (added) entry->second = intern();
  return entry->second;
}

NameId GraphNames::prefixed_key(const char* prefix, PropertyKey key) {
  const auto [entry, added] = keys_.try_emplace(Pair(prefix, key.bits()));
  if (added) entry->second = from(key, std::string_view(prefix + describe_key(key)));
  return entry->second;
}

NameId GraphNames::from(Value origin, porthole::Text text) {
  return is_from_source(origin) ? sink_.name(text) : sink_.data(text);
}

void GraphNames::find_layout(const Shape* shape) {
  const auto [entry, added] = layouts_.try_emplace(shape);
  Layout& layout = entry->second;
  if (added) {
    layout.instances = instance_class(shape);
    layout.properties.reserve(shape->property_count);
    for (const Shape* step = shape; layout.properties.size() < shape->property_count;
         step = step->parent) {
      const bool is_accessor = (step->property.attributes & attribute::accessor) != 0;
      layout.has_keys_from_data |= !is_from_source(step->key);
      layout.properties.push_back(
          {step->property.slot, Label::property(key(step->key)), step->key.get(), is_accessor});
    }
    std::ranges::reverse(layout.properties);
  }
  recent_shape_ = shape;
  recent_layout_ = &layout;
}

template <typename Define>
ClassId GraphNames::cached_class(Pair identity, Define define) {
  const auto [entry, added] = classes_.try_emplace(identity);
  if (added) entry->second = define();
  return entry->second;
}

// Instances get no location. DevTools would draw it as a link with the whole path, across the
// middle of the row, and a click meant to select the object would open the source.
ClassId GraphNames::instance_class(const Shape* shape) {
  // Each dictionary has a shape of its own, so the class goes by what the name depends on.
  uintptr_t maker = shape->constructor_name.bits();
  if (shape->constructor.is_cell()) maker = shape->constructor.bits();
  if (shape->is_mere_prototype()) maker = MerePrototype;
  return cached_class({shape->prototype.get(), maker}, [&] {
    if (shape->was_constructed() && shape->constructor_name->length != 0) {
      return sink_.define_class(NodeType::Object, key(shape->constructor_name), {});
    }
    const Bytecode* constructor =
        shape->is_mere_prototype() ? nullptr : bytecode_of(constructor_of(vm_, shape));
    if (constructor != nullptr && !name_of(*constructor).empty()) {
      return sink_.define_class(NodeType::Object, sink_.name(name_of(*constructor)), {});
    }
    // DevTools groups by the name's index, so even one from data is interned unless it is hidden.
    const std::string text = class_name(vm_, shape);
    const bool hidden = redacted_ && !is_class_name_from_source(shape, text);
    const NameId name = hidden ? literal("Object") : sink_.name(std::string_view(text));
    return sink_.define_class(NodeType::Object, name, {});
  });
}

// A script can set a constructor's name, or a toStringTag, to anything.
bool GraphNames::is_class_name_from_source(const Shape* shape, std::string_view name) {
  Object* const constructor = constructor_of(vm_, shape);
  if (constructor != nullptr && constructor->is<NativeFunction>() &&
      constructor->as<NativeFunction>()->info->name == name) {
    return true;
  }
  auto* const tag = peek_property(shape->prototype, vm_.symbols.to_string_tag).try_as<String>();
  return tag != nullptr && tag->is_from_source && tag->to_utf8() == name;
}

ClassId GraphNames::function_class(Object* function) {
  if (const Bytecode* const bytecode = bytecode_of(function)) return classes_of(*bytecode).closures;
  const Role role = function->is<BoundFunction>() ? BoundClosure : Closure;
  // To follow a long chain from each of its links would take quadratic time.
  constexpr int most_links = 8;
  for (int links = 0; function->is<BoundFunction>(); ++links) {
    if (links == most_links) return fixed_class(NodeType::Closure, "bound");
    function = function->as<BoundFunction>()->target;
  }
  const Bytecode* const bytecode = bytecode_of(function);
  const NativeInfo* const native = bytecode ? nullptr : function->as<NativeFunction>()->info;
  return cached_class({bytecode ? static_cast<const void*>(bytecode) : native, role}, [&] {
    std::u16string name = role == BoundClosure ? u"bound " : u"";
    name += bytecode ? bytecode->display_name() : decode_utf8(native->name);
    return sink_.define_class(NodeType::Closure, sink_.name(std::u16string_view(name)),
                              bytecode ? definition_of(*bytecode) : porthole::Location());
  });
}

// DevTools groups objects by location too, so each function's calls get a row that links to it.
ClassId GraphNames::suspended_call_class(const Generator& generator) {
  const Bytecode* const function = bytecode_of(generator.function);
  if (function == nullptr) return fixed_class(NodeType::Object, "Generator");
  return cached_class({function, SuspendedCall}, [&] {
    const NameId name = literal(function->is_async ? "(async call)" : "Generator");
    return sink_.define_class(NodeType::Object, name, definition_of(*function));
  });
}

ClassId GraphNames::regexp_class(const RegExpProgram& program) {
  return cached_class({&program, Pattern}, [&] {
    const std::u16string text =
        u"/" + program.source->to_utf16() + u"/" + program.flags->to_utf16();
    return sink_.define_class(NodeType::RegExp, sink_.data(std::u16string_view(text)), {});
  });
}

ClassId GraphNames::slice_class(const Substring& slice) {
  const TextView start = slice.view().substr(0, units_copied_per_use(slice.view()));
  return sink_.define_class(NodeType::SlicedString, sink_.data(text_of(start)), {});
}

ClassId GraphNames::code_class(const Code& code) { return classes_of(*code.bytecode).code; }

const GraphNames::FunctionClasses& GraphNames::classes_of(const Bytecode& function) {
  const auto [entry, added] = functions_.try_emplace(&function);
  if (added) {
    const NameId name = sink_.name(name_of(function));
    entry->second = {sink_.define_class(NodeType::Closure, name, definition_of(function)),
                     sink_.define_class(NodeType::Code, name, {})};
  }
  return entry->second;
}

ClassId GraphNames::fixed_class(NodeType type, const char* name) {
  return cached_class({name, Fixed}, [&] { return sink_.define_class(type, literal(name), {}); });
}

std::span<const Label> GraphNames::variables(const ValueArray* names) {
  const auto [entry, added] = scopes_.try_emplace(names);
  if (added) {
    for (const Value name : names->values()) {
      entry->second.push_back(name.is_string() ? Label::variable(key(name))
                                               : Label::internal(literal("temporary")));
    }
  }
  return entry->second;
}

std::span<const Label> GraphNames::registers(const Generator& generator) {
  const auto [entry, added] =
      suspensions_.try_emplace(Pair(bytecode_of(generator.function), generator.resume_offset));
  if (added) {
    for (const std::u16string_view name : generator.register_names()) {
      if (name.empty()) {
        entry->second.push_back(Label::internal(literal("temporary")));
      } else {
        const bool is_fixed = entry->second.size() < fixed_register::receiver;
        entry->second.push_back((is_fixed ? Label::internal : Label::variable)(sink_.name(name)));
      }
    }
  }
  return entry->second;
}

std::vector<const Cell*> GraphNames::scopes() const {
  std::vector<const Cell*> arrays;
  arrays.reserve(scopes_.size());
  for (const auto& [names, labels] : scopes_) arrays.push_back(names);
  return arrays;
}

}  // namespace demovm
