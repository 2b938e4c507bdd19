#include "names.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include "bytecode.h"

namespace porthole::lua {
namespace {

const void* key_of(Slot value) {
  if (value.table() != nullptr) return value.table();
  return reinterpret_cast<const void*>(c_function_of(value));
}

/// Calls `visit(name, value)` for the entries with string keys.
void for_each_field(const Table& table, const auto& visit) {
  table.for_each_entry([&](Slot key, Slot value) {
    if (key.string() != nullptr) visit(key.string()->text(), value);
  });
}

/// `_name` is where Penlight's classes have it.
const String* declared_name(const Table& table) {
  const String* name = table.field("__name").string();
  return name != nullptr ? name : table.field("_name").string();
}

}  // namespace

Names::Names(const Global& global, Of wanted) : global_(global), wanted_(wanted) {
  const Table& registry = *global.registry.table();
  if (const Table* modules = registry.field(LUA_LOADED_TABLE).table()) {
    if (const Table* globals = modules->field(LUA_GNAME).table()) add_fields(*globals, "");
    add_fields(*modules, "");
    for_each_field(*modules, [&](std::string_view name, Slot module) {
      if (module.table() != nullptr) add_fields(*module.table(), name);
    });
  }
  for_each_field(registry, [&](std::string_view name, Slot value) {
    const Table* metatable = value.table();
    if (metatable == nullptr || metatable->field("__name").string() == nullptr) return;
    add_fields(*metatable, name);
    if (const Table* methods = metatable->field("__index").table()) add_fields(*methods, name);
  });
}

void Names::add_variables() {
  // One closure stands for all of its function, which keeps the index as small as the program.
  boost::unordered_flat_set<const Proto*> seen;
  const auto add_variable = [&](const String& name, Slot value) {
    if (value.table() != nullptr) add(value, {{}, name.text()});
  };
  // Outermost first, since a parameter's name says less than that of the variable passed to it.
  const Thread& main = *global_.main_thread;
  for (const Frame* frame = &main.base_frame; frame != main.frame; frame = frame->callee) {
    const Frame& called = *frame->callee;
    for_each_local(called, &called == main.frame ? main.top : called.callee->function,
                   add_variable);
  }
  global_.for_each_object([&](const Object& object) {
    if (object.tag != Tag::LuaClosure) return;
    const auto& closure = object.as<LuaClosure>();
    if (closure.proto == nullptr || !seen.insert(closure.proto).second) return;
    for (int i = 0; i < std::min<int>(closure.upvalue_count, closure.proto->upvalue_count); ++i) {
      const String* name = closure.proto->upvalues[i].name;
      const Upvalue* upvalue = closure.upvalues()[i];
      if (name != nullptr && upvalue != nullptr) add_variable(*name, *upvalue->value);
    }
  });
}

std::string_view Names::class_name(const Table& metatable) const {
  const Table* index = metatable.field("__index").table();
  const String* name = declared_name(metatable);
  if (name == nullptr && index != nullptr) name = inherited_name(*index);
  if (name != nullptr) return name->text();
  for (const Table* table : {index, &metatable}) {
    if (const auto known = names_.find(table); known != names_.end()) return known->second.name;
  }
  return {};
}

// Many programs give each instance a metatable of its own, which all lead to one large class.
const String* Names::inherited_name(const Table& index) const {
  const auto [known, added] = inherited_names_.try_emplace(&index);
  if (added) known->second = declared_name(index);
  return known->second;
}

std::string Names::c_function_name(Slot function) const {
  if (const auto known = names_.find(key_of(function)); known != names_.end()) {
    const auto [owner, name] = known->second;
    return owner.empty() ? std::string(name) : std::string(owner).append(".").append(name);
  }
  if (function.tag() == Tag::CClosure) {
    const std::span<const Slot> upvalues = function.object()->as<CClosure>().upvalues();
    if (upvalues.size() == 1 && upvalues[0].tag() == Tag::Thread) return "(wrapped coroutine)";
  }
  return "(C function)";
}

void Names::add(Slot value, Name name) {
  if (const void* key = key_of(value)) names_.try_emplace(key, name);
}

void Names::add_fields(const Table& table, std::string_view owner) {
  table.for_each_entry([&](Slot key, Slot value) {
    const bool is_wanted = value.type() == LUA_TFUNCTION || wanted_ == Of::TablesToo;
    if (is_wanted && key.string() != nullptr) add(value, {owner, key.string()->text()});
  });
}

}  // namespace porthole::lua
