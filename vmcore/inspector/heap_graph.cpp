// An object's contents live in other cells: arrays of elements, hash tables, accessor pairs. The
// object claims those, and its contents become its own edges. A claimed cell is left with a size,
// which DevTools gives to its owner.
#include "inspector/heap_graph.h"

#include "inspector/graph_names.h"
#include "inspector/root_graph.h"
#include "interpreter/interpreter.h"
#include "runtime/vm.h"

namespace demovm {
namespace {

using porthole::Address;
using porthole::address_of;
using porthole::ClassId;
using porthole::Label;
using porthole::NodeType;

// An address that no cell has.
Address key_of(Value constant) { return Address{constant.bits() * word_size}; }

class HeapGraph {
 public:
  HeapGraph(Vm& vm, const porthole::GraphRequest& request, porthole::GraphSink& sink)
      : vm_(vm), request_(request), sink_(sink) {}

  void describe() {
    vm_.heap.for_each_cell([this](Cell* cell) { describe_cell(cell); });
    for (Cell* store : postponed_) describe_store(store);
    for (const auto& [external, class_id] : externals_) {
      sink_.object(address_of(external->key()), class_id, external->external_size());
    }
    if (request_.numbers) describe_constants();
    describe_roots(vm_, names_, sink_);
    if (!request_.internals) describe_layouts();
  }

  // The visitor of a cell's fields; see runtime/cells.h.
  void field(const char* name, Value value) {
    if (!value.is_hole()) refer(Label::internal(names_.literal(name)), value);
  }
  void weak(const char* name, Value value) {
    if (value.is_cell()) refer(Label::weak(names_.literal(name)), value);
  }
  void values(std::span<const Value> values) {
    for (uint32_t i = 0; i < values.size(); ++i) refer(Label::element(i), values[i]);
  }
  void entry(Value key, Value value) {
    field("key", key);
    field("value", value);
  }
  void ephemerons(const WeakTable& table) {
    for (const HashTable::Entry& entry : table.entries()) {
      weak("key", entry.key);
      if (entry.value.is_cell()) {
        sink_.ephemeron(address_of(entry.key.as_cell()), address_of(entry.value.as_cell()));
      }
    }
  }
  void external(const char* name, const External* external) {
    if (external == nullptr) return;
    sink_.edge(Label::internal(names_.literal(name)), address_of(external->key()));
    // DevTools counts the first name as "Typed arrays" in its statistics.
    const bool is_buffer = std::string_view(name) == "backing_store";
    externals_.emplace_back(
        external, names_.fixed_class(NodeType::Native, is_buffer ? "system / JSArrayBufferData"
                                                                 : "system / Compiled code"));
  }

 private:
  void describe_cell(Cell* cell) {
    switch (cell->kind()) {
      case CellKind::FlatString:
        return sink_.string(address_of(cell), text_of(cell->as<FlatString>()->text()),
                            cell->size());
      case CellKind::ValueArray:
      case CellKind::HashTable:
      case CellKind::WeakTable:
      case CellKind::Accessor:
        // Its owner, which mostly comes first, may still be ahead.
        return is_claimed(cell) ? describe_store(cell) : postponed_.push_back(cell);
      case CellKind::Context: return describe_context(*cell->as<Context>());
      default: break;
    }
    if (cell->is<Object>()) return describe_object(*cell->as<Object>());
    if (cell->is<Shape>() && !cell->as<Shape>()->is_dictionary) shared_shapes_.push_back(cell);
    begin(cell, class_of_internal(cell));
    visit_class_fields(cell, *this);
  }

  ClassId class_of_internal(Cell* cell) {
    switch (cell->kind()) {
      case CellKind::Rope: return rope_class_;
      case CellKind::Substring: return names_.slice_class(*cell->as<Substring>());
      case CellKind::Symbol: return unique_class(NodeType::Symbol, names_.key(cell));
      case CellKind::Shape: return shape_class_;
      case CellKind::Code: return names_.code_class(*cell->as<Code>());
      case CellKind::Script:
        return unique_class(NodeType::Code,
                            sink_.name(std::string_view(cell->as<Script>()->compiled().url)));
      default: return names_.fixed_class(NodeType::Hidden, kind_name(cell->kind()));
    }
  }

  void describe_store(Cell* store) {
    begin(store, store->is<ValueArray>()  ? array_class_
                 : store->is<HashTable>() ? table_class_
                                          : accessor_class_);
    if (!is_claimed(store)) return visit_class_fields(store, *this);
    if (store->kind() != CellKind::HashTable) return;
    // A key that names its value's edge still has to be retained by something.
    uint32_t position = 0;
    for (const HashTable::Entry& entry : store->as<HashTable>()->entries()) {
      if (entry.value.is_hole() || !is_name(entry.key)) continue;
      sink_.edge({porthole::EdgeType::Hidden, position++}, address_of(entry.key.as_cell()));
    }
  }

  void describe_context(const Context& context) {
    begin(&context, context_class_);
    const std::span<const Label> labels = names_.variables(context.names);
    for (uint32_t i = 0; i < context.length(); ++i) refer(labels[i], context.at(i));
    field("previous", context.parent);
    if (request_.internals) field("names", context.names);
  }

  void describe_object(Object& object) {
    const Shape* const shape = object.shape();
    // The shape holds the keys, so it matters if they can be large.
    bool shows_shape = request_.internals || shape->is_dictionary;
    if (shape->is_dictionary) {
      begin(&object, class_of(object, [&] { return names_.instance_class(shape); }));
      describe_dictionary(object);
    } else {
      const GraphNames::Layout& layout = names_.layout(shape);
      begin(&object, class_of(object, [&] { return layout.instances; }));
      shows_shape |= layout.has_keys_from_data;
      for (const GraphNames::NamedSlot& property : layout.properties) {
        const Value value = object.slot(property.slot);
        property.is_accessor ? describe_accessor(property.key, value)
                             : refer(property.label, value);
      }
    }
    if (object.elements.is_cell()) describe_elements(object);
    if (object.kind() != CellKind::Object) describe_special_fields(object);
    if (object.overflow.is_cell()) claim("properties", object.overflow);
    if (shape->prototype.is_cell()) refer(prototype_label_, shape->prototype);
    if (shows_shape) sink_.edge(shape_label_, address_of(shape));
  }

  ClassId class_of(Object& object, const auto& by_shape) {
    if (object.kind() == CellKind::Object) [[likely]] {
      if (&object == global_) return names_.fixed_class(NodeType::Object, "global");
      if (&object == lexicals_)
        return names_.fixed_class(NodeType::Object, "(top-level variables)");
      return by_shape();
    }
    if (Value(&object).is_callable()) return names_.function_class(&object);
    if (const auto* call = object.try_as<Generator>()) return names_.suspended_call_class(*call);
    if (const auto* regexp = object.try_as<RegExp>(); regexp && regexp->program.is_cell()) {
      return names_.regexp_class(*regexp->program);
    }
    return by_shape();
  }

  void describe_dictionary(Object& object) {
    const auto label = &object == lexicals_ ? Label::variable : Label::property;
    for_each_named(&object, [&](PropertyKey key, Value value, Attributes attributes) {
      if ((attributes & attribute::accessor) != 0) return describe_accessor(key, value);
      if (is_shown(value)) refer(label(names_.key(key)), value);
      // The table takes an entry without a value for a set's.
      if (value.is_hole()) field("key", key);
    });
  }

  void describe_accessor(PropertyKey key, Value pair) {
    const auto half = [&](const char* prefix, Value function) {
      if (function.is_cell()) refer(Label::property(names_.prefixed_key(prefix, key)), function);
    };
    half("get ", pair.as<Accessor>()->getter);
    half("set ", pair.as<Accessor>()->setter);
    claim("accessors", pair);
  }

  void describe_elements(const Object& object) {
    uint32_t position = 0;
    for_each_element(&object, [&](uint32_t index, Value value, Attributes attributes) {
      if (request_.redacted) index = position++;
      if ((attributes & attribute::accessor) == 0) return refer(Label::element(index), value);
      describe_accessor(PropertyKey::from_index(index), value);
    });
    claim("elements", object.elements);
  }

  void describe_special_fields(Object& object) {
    if (const auto* collection = object.try_as<KeyedCollection>()) {
      if (!collection->table.is_cell()) return;
      const HashTable* const table = collection->table;
      table->is<WeakTable>() ? ephemerons(*table->as<WeakTable>()) : describe_entries(*table);
      return claim("table", table);
    }
    if (const auto* call = object.try_as<Generator>(); call && call->registers.is_cell()) {
      const std::span<const Label> labels = names_.registers(*call);
      const std::span<const Value> registers = call->registers->values();
      for (uint32_t i = 0; i < registers.size(); ++i) {
        refer(i < labels.size() ? labels[i] : Label::element(i), registers[i]);
      }
      field("function", call->function);
      return claim("registers", call->registers);
    }
    visit_class_fields(&object, *this);
  }

  // A value is labelled by its key where that can be written, and a set's member by its position.
  void describe_entries(const HashTable& table) {
    uint32_t position = 0;
    for (const HashTable::Entry& pair : table.entries()) {
      if (pair.key.is_hole()) continue;
      const uint32_t index = position++;
      if (pair.value.is_hole()) {
        refer(Label::element(index), pair.key);
      } else if (is_name(pair.key)) {
        if (is_shown(pair.value)) refer(Label::property(names_.key(pair.key)), pair.value);
      } else if (pair.key.is_int32() && pair.key.as_int32() >= 0) {
        refer(Label::element(request_.redacted ? index : pair.key.as_int32()), pair.value);
      } else {
        entry(pair.key, pair.value);
      }
    }
  }

  // DevTools labels a plain object by its edges, so these need nodes, as numbers do.
  void describe_constants() {
    const auto add = [&](Immediate constant, const char* name) {
      sink_.object(key_of(constant), names_.fixed_class(NodeType::Native, name), 0);
    };
    add(Value::undefined(), "undefined");
    add(Value::null(), "null");
    add(Value::boolean(false), "false");
    add(Value::boolean(true), "true");
    sink_.roots(names_.literal("(constants)"), porthole::RootKind::Engine);
    values(std::array<Value, 4>{Value::undefined(), Value::null(), Value::boolean(false),
                                Value::boolean(true)});
  }

  // Stands in for an edge from every object and context.
  void describe_layouts() {
    sink_.roots(names_.literal("(shapes and scopes)"), porthole::RootKind::Engine);
    uint32_t index = 0;
    for (const Cell* shape : shared_shapes_) refer(Label::element(index++), shape);
    for (const Cell* names : names_.scopes()) refer(Label::element(index++), names);
  }

  void begin(const Cell* cell, ClassId class_id) {
    sink_.object(address_of(cell), class_id, cell->size());
  }

  static bool is_name(Value key) {
    return key.is_symbol() || (key.is_string() && key.as<String>()->is_flat());
  }

  bool is_shown(Value value) const {
    return value.is_cell() || (request_.numbers && !value.is_hole());
  }

  void refer(Label label, Value value) {
    if (value.is_cell()) return sink_.edge(label, address_of(value.as_cell()));
    if (!is_shown(value)) return;
    value.is_number() ? sink_.number(label, value.as_number()) : sink_.edge(label, key_of(value));
  }

  ClassId unique_class(NodeType type, porthole::NameId name) {
    return sink_.define_class(type, name, {});
  }

  void claim(const char* name, Value store) {
    claimed_[word_of(store.as_cell())] = true;
    field(name, store);
  }
  bool is_claimed(const Cell* store) const { return claimed_[word_of(store)]; }
  size_t word_of(const Cell* cell) const {
    return (reinterpret_cast<const char*>(cell) - vm_.heap.old_space().data()) / word_size;
  }

  Vm& vm_;
  const porthole::GraphRequest request_;
  porthole::GraphSink& sink_;
  GraphNames names_{vm_, sink_, request_.redacted};
  const Object* const global_ = vm_.global;
  const Object* const lexicals_ = vm_.interpreter().global_lexicals();

  std::vector<bool> claimed_ = std::vector<bool>(vm_.heap.old_space().size() / word_size);
  std::vector<Cell*> postponed_;
  std::vector<const Cell*> shared_shapes_;
  std::vector<std::pair<const External*, ClassId>> externals_;

  // DevTools knows the first two names.
  const ClassId context_class_ = names_.fixed_class(NodeType::Object, "system / Context");
  const ClassId rope_class_ =
      names_.fixed_class(NodeType::ConcatenatedString, "(concatenated string)");
  const ClassId shape_class_ = names_.fixed_class(NodeType::Shape, "system / Shape");
  const ClassId array_class_ = names_.fixed_class(NodeType::Array, "(values)");
  const ClassId table_class_ = names_.fixed_class(NodeType::Array, "(hash table)");
  const ClassId accessor_class_ = names_.fixed_class(NodeType::Hidden, "system / Accessors");
  const Label prototype_label_ = Label::property(names_.literal("__proto__"));
  const Label shape_label_ = Label::internal(names_.literal("shape"));
};

}  // namespace

void describe_heap(Vm& vm, const porthole::GraphRequest& request, porthole::GraphSink& sink) {
  HeapGraph(vm, request, sink).describe();
}

}  // namespace demovm
