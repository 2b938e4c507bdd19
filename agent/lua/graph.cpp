// References leave the object that the program thinks of as holding them: a table's values hang
// from the table, not from its array, and a closure's variables from the closure.
#include "graph.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <ranges>
#include <utility>

#include "blocks.h"
#include "bytecode.h"
#include "names.h"
#include "scalar_text.h"

namespace porthole::lua {
namespace {

struct PartKind {
  NodeType type;
  const char* name;
};

/// In the order of Part.
constexpr std::array<PartKind, 8> part_kinds = {{{NodeType::Array, "(array part)"},
                                                 {NodeType::Array, "(hash part)"},
                                                 {NodeType::Array, "(stack)"},
                                                 {NodeType::Hidden, "(call frame)"},
                                                 {NodeType::Code, "(bytecode)"},
                                                 {NodeType::Code, "(constants)"},
                                                 {NodeType::Code, "(inner functions)"},
                                                 {NodeType::Code, "(debug information)"}}};

/// Strings are values to Lua, so a weak table keeps them.
bool can_be_cleared(Slot value) { return value.object() != nullptr && value.string() == nullptr; }

class GraphWriter {
 public:
  GraphWriter(const Global& global, Sources& sources, const GraphRequest& request, GraphSink& sink)
      : global_(global), sources_(sources), request_(request), sink_(sink), names_(global) {
    for (std::size_t i = 0; i < part_kinds.size(); ++i) {
      const NameId name = sink_.name(part_kinds[i].name);
      parts_[i] = {sink_.define_class(part_kinds[i].type, name, {}), name};
    }
  }

  void write() {
    std::vector<const Object*> objects;
    global_.for_each_object([&](const Object& object) {
      objects.push_back(&object);
      if (object.tag == Tag::Proto) note_constants(object.as<Proto>());
    });
    if (request_.edges) names_.add_variables();
    // Oldest first, which is close to the order of addresses that the agent's tables like best.
    for (const Object* object : std::views::reverse(objects)) {
      request_.edges ? write_object(*object) : write_node(*object, table_class_);
      for_each_part(*object, [&](Part part, Address address, std::size_t size) {
        sink_.object(address, parts_[static_cast<std::size_t>(part)].id, size);
      });
    }
    sink_.object(address_of(global_.string_buckets), define(NodeType::Hidden, "(string table)"),
                 string_table_size(global_));
    write_roots();
  }

 private:
  struct NamedClass {
    ClassId id;
    NameId name;
  };
  struct Metatable {
    std::optional<ClassId> instances;
    bool weak_keys = false;
    bool weak_values = false;
  };
  struct FunctionClasses {
    ClassId closure;
    ClassId code;
  };
  struct Key {
    const String* string = nullptr;
    NameId name{};
    bool is_constant = false;
  };

  void write_object(const Object& object) {
    switch (object.tag) {
      case Tag::Table: write_table(object.as<Table>()); break;
      case Tag::LuaClosure: write_closure(object.as<LuaClosure>()); break;
      case Tag::CClosure: write_closure(object.as<CClosure>()); break;
      case Tag::Userdata: write_userdata(object.as<Userdata>()); break;
      case Tag::Thread: write_thread(object.as<Thread>()); break;
      case Tag::Proto: write_proto(object.as<Proto>()); break;
      case Tag::Upvalue: return write_node(object, upvalue_class_);
      default: return sink_.string(block_of(object), object.as<String>().text(), size_of(object));
    }
    for_each_part(object, [&](Part part, Address address, std::size_t) {
      sink_.edge(Label::internal(parts_[static_cast<std::size_t>(part)].name), address);
    });
  }

  void write_node(const Object& object, ClassId class_id) {
    sink_.object(block_of(object), class_id, size_of(object));
  }

  void write_table(const Table& table) {
    const Metatable meta = metatable(table.metatable);
    write_node(table, &table == globals_                   ? define(NodeType::Object, LUA_GNAME)
                      : &table == global_.registry.table() ? define(NodeType::Object, "registry")
                                                           : meta.instances.value_or(table_class_));
    link(Label::internal(metatable_name_), table.metatable);
    lua_Integer index = 0;
    for (const Slot& value : table.array_part()) {
      ++index;
      if (meta.weak_values) {
        write_entry(meta, {{.integer = index}, LUA_TNUMBER}, value);
      } else {
        link(Label::element(index), value);
      }
    }
    table.for_each_entry([&](Slot key, Slot value) { write_entry(meta, key, value); });
  }

  void write_entry(const Metatable& meta, Slot key, Slot value) {
    const bool weak_value = meta.weak_values && can_be_cleared(value);
    if (can_be_cleared(key)) {
      link(meta.weak_keys ? Label::weak(key_name_) : Label::internal(key_name_), key);
      if (meta.weak_keys && !weak_value && value.object() != nullptr) {
        return sink_.ephemeron(block_of(*key.object()), block_of(*value.object()));
      }
      return link(weak_value ? Label::weak(value_name_) : Label::internal(value_name_), value);
    }
    if (const String* text = key.string()) {
      const Key name = key_for(*text);
      // The code keeps a constant alive anyway, and this halves the edges of most heaps.
      if (!name.is_constant) link(Label::internal(key_name_), text);
      return link(weak_value ? Label::weak(name.name) : Label::property(name.name), value);
    }
    if (!has_edge(value)) return;
    const bool is_index =
        key.tag() == Tag::Integer && std::in_range<std::uint32_t>(key.payload.integer);
    if (is_index && !weak_value && !request_.redacted) {
      return link(Label::element(key.payload.integer), value);
    }
    const NameId name = sink_.data(std::string_view('[' + scalar_text(key) + ']'));
    link(weak_value ? Label::weak(name) : Label::property(name), value);
  }

  void write_closure(const LuaClosure& closure) {
    const Proto* proto = closure.proto;
    write_node(closure,
               proto != nullptr ? function(*proto).closure : define(NodeType::Closure, ""));
    link(Label::internal(code_name_), proto);
    for (int i = 0; const Upvalue* upvalue : closure.upvalues()) {
      const bool described = proto != nullptr && i < proto->upvalue_count;
      const String* name = described ? proto->upvalues[i++].name : nullptr;
      if (upvalue == nullptr) continue;
      link(Label::variable(name != nullptr ? variable(*name) : upvalue_name_), *upvalue->value);
      link(Label::internal(upvalue_name_), upvalue);
    }
  }

  void write_closure(const CClosure& closure) {
    const auto [known, added] = c_functions_.try_emplace(closure.function);
    if (added) known->second = define(NodeType::Closure, names_.c_function_name(Slot::of(closure)));
    write_node(closure, known->second);
    for (const Slot& value : closure.upvalues()) link(Label::variable(upvalue_name_), value);
  }

  void write_userdata(const Userdata& userdata) {
    write_node(userdata, metatable(userdata.metatable).instances.value_or(userdata_class_));
    link(Label::internal(metatable_name_), userdata.metatable);
    for (const Slot& value : userdata.user_values()) link(Label::internal(user_value_name_), value);
  }

  void write_thread(const Thread& thread) {
    const bool is_main = &thread == global_.main_thread;
    write_node(thread, is_main ? define(NodeType::Object, "main thread") : coroutine_class_);
    for_each_frame(thread, [&](const Frame& frame, const Slot* end) {
      link(Label::internal(function_name_), *frame.function);
      const std::size_t named = for_each_local(frame, end, [&](const String& name, Slot value) {
        link(Label::variable(variable(name)), value);
      });
      for (const Slot* slot = frame.function + 1 + named; slot < end; ++slot) {
        link(Label::internal(temporary_name_), slot->object());
      }
    });
    for (const Upvalue* open = thread.open_upvalues; open != nullptr; open = open->next_open) {
      link(Label::internal(upvalue_name_), open);
    }
  }

  void write_proto(const Proto& proto) {
    write_node(proto, function(proto).code);
    const Label debug_name = Label::internal(debug_name_);
    link(debug_name, proto.source);
    for (const Slot& constant : std::span(proto.constants, proto.constant_count)) {
      link(Label::internal(constant_name_), constant.object());
    }
    for (const Proto* child : std::span(proto.children, proto.child_count)) {
      link(Label::internal(code_name_), child);
    }
    for (const auto& each : std::span(proto.upvalues, proto.upvalue_count))
      link(debug_name, each.name);
    for (const auto& each : std::span(proto.locals, proto.local_count)) link(debug_name, each.name);
  }

  void write_roots() {
    if (globals_ != nullptr) sink_.global(block_of(*globals_));
    sink_.global(block_of(*global_.main_thread));
    sink_.global(block_of(*global_.registry.table()));

    sink_.roots(sink_.name("(Lua state)"), RootKind::Engine);
    sink_.edge(Label::internal(sink_.name("string table")), address_of(global_.string_buckets));
    for (const Table* each : global_.type_metatables) link(Label::internal(metatable_name_), each);
    link_list("reserved word", global_.fixed);
    link_list("awaiting __gc", global_.to_finalize);
  }

  void link_list(const char* name, const Object* list) {
    const Label label = Label::internal(sink_.name(name));
    for (; list != nullptr; list = list->next) link(label, list);
  }

  bool has_edge(Slot value) const {
    return value.object() != nullptr || (request_.numbers && value.type() == LUA_TNUMBER);
  }

  void link(Label label, const Object* target) {
    if (target != nullptr) sink_.edge(label, block_of(*target));
  }

  // The slot has the tag too, which saves a cache miss on the target.
  void link(Label label, Slot value) {
    if (value.object() != nullptr) {
      const bool is_thread = value.tag() == Tag::Thread;
      sink_.edge(label, is_thread ? block_of(*value.object()) : address_of(value.object()));
    } else if (has_edge(value)) {
      const bool is_integer = value.tag() == Tag::Integer;
      sink_.number(label,
                   is_integer ? static_cast<double>(value.payload.integer) : value.payload.number);
    }
  }

  void note_constants(const Proto& proto) {
    for (const Slot& constant : std::span(proto.constants, proto.constant_count)) {
      if (constant.string() != nullptr) constants_.insert(constant.string());
    }
  }

  /// A key that no function spells out came from data, which a redacted snapshot leaves out.
  Key key_for(const String& text) {
    Key& key = recent_keys_[reinterpret_cast<std::uintptr_t>(&text) / 16 % recent_keys_.size()];
    if (key.string != &text) {
      const bool is_constant = constants_.contains(&text);
      key = {&text, is_constant ? variable(text) : sink_.data(text.text()), is_constant};
    }
    return key;
  }

  NameId variable(const String& name) {
    const auto [known, added] = variables_.try_emplace(&name);
    if (added) known->second = sink_.name(name.text());
    return known->second;
  }

  Metatable metatable(const Table* table) {
    if (table == nullptr) return {};
    const auto [known, added] = metatables_.try_emplace(table);
    Metatable& meta = known->second;
    if (!added) return meta;
    const std::string_view name = names_.class_name(*table);
    if (!name.empty()) meta.instances = define(NodeType::Object, name);
    if (const String* mode = table->field("__mode").string()) {
      meta.weak_keys = mode->text().find('k') != std::string_view::npos;
      meta.weak_values = mode->text().find('v') != std::string_view::npos;
    }
    return meta;
  }

  FunctionClasses function(const Proto& proto) {
    const auto [known, added] = functions_.try_emplace(&proto);
    if (added) {
      const Sources::Function source = sources_.describe(proto);
      known->second = {define(NodeType::Closure, source.name, source.definition),
                       define(NodeType::Code, source.name, source.definition)};
    }
    return known->second;
  }

  ClassId define(NodeType type, std::string_view name, Location definition = {}) {
    return sink_.define_class(type, sink_.name(name), definition);
  }

  const Global& global_;
  Sources& sources_;
  const GraphRequest& request_;
  GraphSink& sink_;
  Names names_;
  const Table* globals_ = global_.globals();

  std::array<NamedClass, part_kinds.size()> parts_{};
  const ClassId table_class_ = define(NodeType::Object, "table");
  const ClassId userdata_class_ = define(NodeType::Object, "userdata");
  const ClassId coroutine_class_ = define(NodeType::Object, "coroutine");
  const ClassId upvalue_class_ = define(NodeType::Hidden, "(upvalue)");
  const NameId metatable_name_ = sink_.name("metatable");
  const NameId key_name_ = sink_.name("key");
  const NameId value_name_ = sink_.name("value");
  const NameId code_name_ = sink_.name("code");
  const NameId upvalue_name_ = sink_.name("(upvalue)");
  const NameId user_value_name_ = sink_.name("user value");
  const NameId function_name_ = sink_.name("running function");
  const NameId temporary_name_ = sink_.name("(temporary)");
  const NameId constant_name_ = sink_.name("constant");
  const NameId debug_name_ = sink_.name("debug name");

  boost::unordered_flat_set<const String*> constants_;
  std::vector<Key> recent_keys_ = std::vector<Key>(4096);
  boost::unordered_flat_map<const String*, NameId> variables_;
  boost::unordered_flat_map<const Table*, Metatable> metatables_;
  boost::unordered_flat_map<const Proto*, FunctionClasses> functions_;
  boost::unordered_flat_map<lua_CFunction, ClassId> c_functions_;
};

}  // namespace

void describe_heap(const Global& global, Sources& sources, const GraphRequest& request,
                   GraphSink& sink) {
  GraphWriter(global, sources, request, sink).write();
}

}  // namespace porthole::lua
